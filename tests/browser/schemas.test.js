import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { eventually, needsShared, scenarios, shared } from "./support/site.js";

const scenario = scenarios();
const POD =
  "apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\nspec:\n  containers:\n    - name: web\n      image: web:1\n";
const CRD = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ovens.bakery.example}
spec:
  group: bakery.example
  scope: Namespaced
  names: {kind: Oven, plural: ovens}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [low, high]
              properties: {low: {type: integer}, high: {type: integer}}
              x-kubernetes-validations: [{rule: self.low <= self.high, message: low is above high, fieldPath: .low}]
`;

async function create(user, search) {
  await user.button("New").click();
  await user.page.getByRole("searchbox").fill(search);
  await user.page.getByRole("dialog").getByRole("button").first().click();
}

scenario("a built-in kind is fetched only when needed, and has Kubernetes' help", async (user) => {
  const fetched = () =>
    user.page.evaluate(() => performance.getEntries().some(({ name }) => name.endsWith("kubernetes.json")));
  await user.start("Network", "Plain site");
  assert.deepEqual([await user.problems(), await fetched()], [[], false]);
  await create(user, "kubernetes cronjob");
  await user.field("/spec/concurrencyPolicy").first().focus();
  await user.page.getByText(/concurrent executions/).waitFor();
  await user.set("/spec/schedule", "61 * * * *");
  await eventually(async () => assert.equal(await user.field("/spec/schedule").getAttribute("aria-invalid"), "true"));
});

scenario("if the definitions do not load, the page says so and can try again", async (user) => {
  await user.page.route("**/kubernetes.json", (route) => route.fulfill({ body: "<html>" }), { times: 1 });
  await user.open({ "pod.yaml": POD });
  await user.button("Try again").click();
  assert.equal(await user.field("/spec/containers/0/image").inputValue(), "web:1");
});

scenario("a CRD's kind appears under New, and its CEL rule lands on the field", async (user) => {
  await user.open({ "crd.yaml": CRD });
  await create(user, "oven");
  await user.set("/metadata/name", "big");
  await user.set("/spec/low", 300);
  await user.set("/spec/high", 200);
  assert.match((await user.problems()).join("|"), /^low is above high\.?$/i);
  assert.equal(await user.field("/spec/low").getAttribute("aria-invalid"), "true");
});

scenario("marking a patch keeps only the errors that still hold", async (user) => {
  await user.open({
    "patch.yaml": "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: a\nspec:\n  replicas: many\n",
  });
  await user.page.getByLabel("Partial").check();
  await eventually(async () => assert.match((await user.problems()).join("|"), /^replicas must be[^|]*$/));
});

scenario("the text pane completes keys and values, and explains on hover", async (user) => {
  await user.open({ "pod.yaml": POD });
  await user.field("/spec/containers/0/image").waitFor();
  await user.clickLine("image: web:1");
  for (const [typed, offered] of [
    ["\nimagePu", "imagePullPolicy"],
    ["Ne", "Never"],
  ]) {
    await user.page.keyboard.type(typed);
    // While it waits for the last key's completions, the list takes no click.
    const list = user.page.locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)");
    await list.getByRole("option", { name: offered, selected: true }).click();
  }
  assert.equal(await user.text(), `${POD}      imagePullPolicy: Never\n`);
  await user.clickLine("imagePullPolicy");
  await user.page.keyboard.type("\nresources:\nlimits: {}\n#");
  assert.match(await user.text(), /\n {6}resources:\n {8}limits: {}\n {8}#/);
  assert.match(await user.helpOf("imagePullPolicy"), /Always \| IfNotPresent \| Never/);
});

scenario(
  "every kind of every real CRD opens as a form that takes a name and offers its fields",
  async (user) => {
    const folder = join(shared, "corpus/crds");
    await user.page.locator("input[type=file]").setInputFiles(readdirSync(folder).map((name) => join(folder, name)));
    await user.page.locator(".workbench:visible").waitFor({ timeout: 60_000 });
    await user.button("New").click();
    await user.page.keyboard.type("from open schemas");
    const kinds = await user.page.getByRole("dialog").getByRole("button").allTextContents();
    await user.page.keyboard.press("Escape");
    assert.ok(kinds.length > 60 && kinds.includes("Workflow (argoproj.io/v1alpha1)"), String(kinds.length));
    for (const kind of kinds) {
      await create(user, `from open schemas ${kind}`);
      await eventually(async () => assert.equal(await user.field("/metadata/name").inputValue(), ""));
      await user.field("/metadata/name").fill("a");
      if ((await user.row("/spec").count()) === 0) await user.add("", "spec");
      await user.row("/spec").locator(":scope > .inside").locator("[name], .add").first().waitFor();
      assert.doesNotMatch((await user.problems()).join(), /Not checked|did not finish/, kind);
    }
  },
  needsShared,
);

scenario(
  "every real chart's values open in a form of its schema, and take a one-line edit",
  async (user) => {
    for (const chart of readdirSync(join(shared, "corpus/helm"))) {
      const folder = join(shared, "corpus/helm", chart);
      const names = readdirSync(folder, { recursive: true }).filter((name) => name.includes("."));
      await user.open(
        Object.fromEntries(names.map((name) => [name.split("/").at(-1), readFileSync(join(folder, name))])),
      );
      await eventually(async () => assert.equal((await user.files()).length, names.length));
      assert.match(
        await user.page.getByLabel("Schema", { exact: true }).locator(":checked").textContent(),
        /detected|comment/,
        chart,
      );
      assert.doesNotMatch((await user.problems()).join(), /cannot be used|did not finish|no schema matches/, chart);
      const before = (await user.text()).split("\n");
      await user.page
        .locator(".form input[type=text][name]:read-write:not(.blank *, .unset *)")
        .first()
        .fill("changed");
      assert.equal((await user.text()).split("\n").filter((line, index) => line !== before[index]).length, 1, chart);
      await user.button("Undo").click();
      await user.command("Close all saved files");
    }
  },
  needsShared,
);
