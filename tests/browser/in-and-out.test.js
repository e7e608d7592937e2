import assert from "node:assert/strict";
import { eventually, scenarios } from "./support/site.js";

const scenario = scenarios();
const CONTAINER = "name: web\nimage: web:1\n";

scenario("a dropped file opens, and Copy gives its text", async (user) => {
  const dataTransfer = await user.page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "dropped.yml"));
    return transfer;
  }, CONTAINER);
  await user.page.dispatchEvent("main", "drop", { dataTransfer });
  assert.equal((await user.download()).name, "dropped.yml");
  await user.button("Copy").click();
  await eventually(async () => assert.equal(await user.page.evaluate(() => navigator.clipboard.readText()), CONTAINER));
});

scenario("pasted text opens as a new file", async (user) => {
  await user.page.evaluate((text) => navigator.clipboard.writeText(text), CONTAINER);
  await user.page.keyboard.press("ControlOrMeta+v");
  assert.equal(await user.field("/image").inputValue(), "web:1");
});

scenario("a document with no schema gets a generic form and one note, until its schema is opened", async (user) => {
  await user.open({ "a.yaml": "size: big\nlist: [1]\n" });
  assert.deepEqual(await user.problems(), ["Not checked: no schema matches this document."]);
  await user.open({ "s.json": { type: "object", properties: { size: { type: "integer" } } } });
  await eventually(async () => assert.equal(await user.field("/size").getAttribute("aria-invalid"), "true"));
  await user.page.getByLabel("Schema", { exact: true }).selectOption("Container");
  assert.ok((await user.problems()).includes("image is required."));
});

scenario("a file that does not parse, or a template, opens as text", async (user) => {
  await user.open({ "broken.yaml": "a:\n\tb: 1\n" });
  assert.deepEqual(await user.problems(), ["A tab is used for indentation here."]);
  await user.page.locator(".cm-line.line-error", { hasText: "b: 1" }).waitFor();
  const template = "name: {{ .Values.name }}\n{{- end }}\n";
  await user.open({ "chart.yaml": template });
  await eventually(async () => assert.match((await user.problems()).join("|"), /^This is a Go[^|]*template[^|]*$/));
  assert.equal(await user.text(), template);
});

scenario("a file that is not UTF-8 is named, and the others open", async (user) => {
  await user.open({ "latin.yaml": Buffer.from("a: caf\xe9", "latin1"), "web.yaml": CONTAINER });
  await user.page.getByText(/latin.yaml was not opened.*not UTF-8/).waitFor();
  assert.equal(await user.text(), CONTAINER);
});

scenario("unsaved work survives a reload at once", async (user) => {
  await user.start("Container", "Empty");
  await user.set("/name", "web");
  await user.open({ "other.yaml": "\uFEFFa: [\r\n" });
  await user.page.locator(".files .current", { hasText: "other.yaml" }).waitFor();
  await user.page.getByRole("button", { name: /^container.yaml/ }).click();
  await user.set("/name", "shop");
  await user.page.reload();
  assert.deepEqual([await user.field("/name").inputValue(), await user.problems()], ["shop", ["image is required."]]);
  await user.page.getByRole("button", { name: /^other.yaml/ }).click();
  assert.equal(await user.text(), "\uFEFFa: [\r\n");
});

scenario("closing a changed file can be undone", async (user) => {
  await user.open({ "web.yaml": CONTAINER });
  await user.set("/name", "shop");
  await user.button("Close web.yaml").click();
  await user.button("Undo", user.page.locator(".toast")).click();
  assert.equal(await user.text(), "name: shop\nimage: web:1\n");
});

/** Makes the page's workers misbehave on any text with this word in it. */
const sabotage = (word, fault) => (page) =>
  page.context().route("**/checker_loader.js", async (route) => {
    const hook = `addEventListener("message", ({ data }) => { if (data.includes("${word}")) { ${fault} } });`;
    await route.fulfill({ contentType: "text/javascript", body: hook + (await (await route.fetch()).text()) });
  });

for (const [what, fault, cause] of [
  ["crashes", "reportError(new Error('sabotage')); for (;;);", /crashed/],
  ["overruns", "for (;;);", /more than 10 seconds/],
]) {
  scenario(
    `a checker that ${what} is replaced, and nothing is called valid meanwhile`,
    async (user) => {
      await user.open({ "web.yaml": "name: poison\nimage: web:1\n" });
      assert.match((await user.problems()).join(), cause);
      assert.equal(await user.page.locator(".valid").count(), 0);
      await user.set("/name", "web");
      assert.deepEqual(await user.problems(), []);
      user.faults = user.faults.filter((message) => !message.includes("sabotage"));
    },
    { prepare: sabotage("name: poison", fault) },
  );
}
