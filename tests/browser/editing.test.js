// The form and the text pane, and the two in step.

import assert from "node:assert/strict";
import { eventually, scenarios } from "./support/site.js";

const scenario = scenarios();
const object = (properties, more) => ({ type: "object", properties, ...more });
const CONTAINER = "name: web # the app\nimage: web:1\nports:\n  - containerPort: 80\n";

scenario("both panes show an edit in either, and undo it in order", async (user) => {
  await user.open({ "web.yaml": CONTAINER });
  await user.set("/name", "shop");
  await user.page.locator(".cm-line.line-marked", { hasText: "name: shop # the app" }).waitFor();
  await user.clickLine("containerPort");
  await user.page.keyboard.type("80");
  assert.equal(await user.field("/ports/0/containerPort").inputValue(), "8080");
  await user.page.keyboard.press("ControlOrMeta+z");
  assert.equal(await user.field("/ports/0/containerPort").inputValue(), "80");
  await user.field("/name").focus();
  await user.page.keyboard.press("ControlOrMeta+z");
  assert.equal(await user.field("/name").inputValue(), "web");
  assert.equal(await user.text(), CONTAINER);
  await user.button("Redo").click();
  assert.equal(await user.text(), CONTAINER.replace("web #", "shop #"));
});

scenario("half-typed input stays as typed, in the same control, with the caret where it was", async (user) => {
  await user.open({
    "a.yaml": "ratio: 2\ntitle: ab\n",
    "s.json": object({ ratio: { type: "number" }, title: { type: "string" } }),
  });
  const control = await user.field("/ratio").elementHandle();
  await user.set("/ratio", "");
  for (const typed of ["-", "-1", "-1.", "-1.5", "-1.50"]) {
    await user.page.keyboard.type(typed.at(-1));
    await user.problems();
    assert.deepEqual(await control.evaluate((input) => [input.value, input === document.activeElement]), [typed, true]);
  }
  await user.field("/title").focus();
  await user.page.keyboard.press("End");
  await user.page.keyboard.press("ArrowLeft");
  await user.page.keyboard.type(": x");
  assert.equal(await user.text(), 'ratio: -1.50\ntitle: "a: xb"\n');
});

scenario("a key may equal its sibling's on the way to its name", async (user) => {
  await user.open({ "a.yaml": "app: 1\nap: 2\n" });
  const key = user.row("/ap").getByLabel("Key");
  await key.click();
  await user.page.keyboard.type("p");
  await user.page.getByText("There is already a key named app here.").waitFor();
  await user.page.keyboard.type("le");
  assert.equal(await user.text(), "app: 1\napple: 2\n");
});

scenario("items are added, duplicated, moved and removed with their comments", async (user) => {
  await user.open({ "a.yaml": "jobs:\n  # first\n  - name: a\n    run: {x: 1}\n  - name: b\n" });
  await user.act("/jobs/0", "Duplicate");
  await user.set("/jobs/1/name", "c");
  await user.button("Move down", user.row("/jobs/1")).click();
  await user.act("/jobs/0", "Remove");
  assert.equal(await user.text(), "jobs:\n  - name: b\n  # first\n  - name: c\n    run: {x: 1}\n");
});

scenario("a problem leads to its field and its line, and its fix mends it", async (user) => {
  const padding = Array.from({ length: 60 }, (_, index) => `  - name: V${index}\n`).join("");
  await user.open({
    "web.yaml": `${CONTAINER}env:\n${padding}  - name: LAST\n    value: 1.20\nimagePulPolicy: Never\n`,
  });
  assert.equal((await user.problems()).length, 2);
  await user.page.locator(".problems .message").first().click();
  await eventually(async () => assert.equal(await user.focused(), "/env/60/value"));
  await user.page.locator(".cm-line.line-marked.line-error", { hasText: "value: 1.20" }).waitFor();
  await user.button("Quote it", user.row("/env/60")).click();
  assert.equal((await user.problems()).length, 1);
  await user.button("Rename to imagePullPolicy", user.page.locator(".problems")).click();
  assert.deepEqual(await user.problems(), []);
  assert.match(await user.text(), /value: "1.20"\nimagePullPolicy: Never\n$/);
});

scenario("a press counts if a problem moves its button away, and not if the pointer leaves it", async (user) => {
  await user.open({ "web.yaml": CONTAINER });
  await user.problems();
  const [{ mouse }, button] = [user.page, user.button("Add port")];
  await button.hover();
  await mouse.down();
  await mouse.move(700, 5);
  await mouse.up();
  assert.equal(await user.field("/ports/1/containerPort").count(), 0);
  await button.hover();
  const before = await button.boundingBox();
  await mouse.down();
  await user.field("/name").fill("Wrong");
  await eventually(async () => assert.ok((await button.boundingBox()).y > before.y + before.height));
  await mouse.up();
  await user.field("/ports/1/containerPort").waitFor();
});

scenario("a fix waits for the check of the last edit, and says so", async (user) => {
  await user.open({ "web.yaml": `${CONTAINER}imagePulPolicy: Never\n` });
  await user.problems();
  await user.page.evaluate(() => (Worker.prototype.postMessage = () => {}));
  await user.field("/name").fill("shop");
  await user.button("Rename to imagePullPolicy", user.page.locator(".problems")).click();
  await user.page.getByText(/Nothing was changed: the last edit is still being checked/).waitFor();
  assert.match(await user.text(), /imagePulPolicy/);
});

scenario("the caret in the text reveals its field, in another document too", async (user) => {
  const items = Array.from({ length: 8 }, (_, index) => `- id: n${index}\n  deep: {size: ${index}}\n`).join("");
  await user.open({ "a.yaml": `first: 1\n---\n${items}` });
  await user.clickLine("size: 6");
  await user.page.locator('.row.active[data-pointer="/6/deep/size"]').waitFor();
  assert.equal(await user.field("/first").count(), 0);
  await user.set("/6/deep/size", 9);
  assert.equal(await user.text(), `first: 1\n---\n${items.replace("size: 6", "size: 9")}`);
});

scenario("while the text does not parse, the form is read-only and points to the error", async (user) => {
  await user.open({ "a.yaml": "queues: [a, b]\nworkers: 2\n" });
  await user.clickLine("queues");
  await user.page.keyboard.press("Backspace");
  assert.match(await user.page.getByRole("alert").textContent(), /never closed.*line 1/);
  assert.ok(await user.field("/workers").isDisabled());
  await user.field("/workers").click({ force: true });
  await user.problems();
  assert.equal(await user.text(), "queues: [a, b\nworkers: 2\n");
  await user.page.getByText("Downloaded, with 1 error left.").waitFor();
  await user.page.keyboard.press("ControlOrMeta+z");
  await eventually(async () => assert.ok(await user.field("/workers").isEnabled()));
  assert.equal(await user.text(), "queues: [a, b]\nworkers: 2\n");
});

scenario("a branch picker stays put", async (user) => {
  const branch = (title, key) =>
    object(
      { weight: { type: "integer" }, [key]: { type: "integer" } },
      { title, required: [key], additionalProperties: false },
    );
  await user.open({
    "a.yaml": "rule: {}\n",
    "s.json": object({ rule: { oneOf: [branch("Exact", "equals"), branch("Range", "upTo")] } }),
  });
  const picker = user.page.getByLabel("Variant of rule");
  await picker.selectOption("Range");
  await user.add("/rule", "weight");
  await user.page.keyboard.type("5");
  assert.deepEqual([await user.problems(), await picker.inputValue()], [["upTo is required."], "Range"]);
});

scenario("a byte-order mark, mixed line ends and emoji survive both panes", async (user) => {
  const text = "\uFEFF# 😀\r\ntitle: 😀 café\r\nsize: 1\nlast: x";
  await user.open({ "a.yaml": text });
  assert.equal(await user.text(), text);
  await user.clickLine("title");
  await user.page.keyboard.type("!\nnew: 🎉");
  await user.set("/last", "é");
  assert.equal(await user.text(), "\uFEFF# 😀\r\ntitle: 😀 café!\r\nnew: 🎉\r\nsize: 1\nlast: é");
  assert.deepEqual(await user.page.locator(".cm-line").allTextContents(), [
    "# 😀",
    "title: 😀 café!",
    "new: 🎉",
    "size: 1",
    "last: é",
  ]);
});

scenario("several lines can be typed and pasted, and a secret is masked", async (user) => {
  await user.open({ "a.yaml": "script: |\n  one\ncert: x\npassword: hunter2\n" });
  await user.field("/script").focus();
  await user.page.keyboard.press("ControlOrMeta+End");
  await user.page.keyboard.type("two\n");
  await user.page.evaluate(() => navigator.clipboard.writeText("A\nB\n"));
  await user.set("/cert", "");
  await user.page.keyboard.press("ControlOrMeta+v");
  assert.equal(await user.text(), "script: |\n  one\n  two\ncert: |\n  A\n  B\npassword: hunter2\n");
  assert.equal(await user.field("/password").getAttribute("type"), "password");
});

scenario("the text pane highlights and searches", async (user) => {
  await user.open({ "web.yaml": CONTAINER });
  await user.page.locator(".yaml-comment", { hasText: "# the app" }).waitFor();
  await user.clickLine("image");
  await user.page.keyboard.press("ControlOrMeta+f");
  await user.page.keyboard.type("web");
  await eventually(async () => assert.equal(await user.page.locator(".cm-searchMatch").count(), 2));
});

scenario("colours tell keys, strings and comments from text that only looks like them", async (user) => {
  const lines = [
    "url: http://a:80/#b # one",
    "it's: don't # two",
    `flow: { a: "b: c", 'd': [e, &f g] }`,
    'long: "one',
    '  two: # three"',
    "more: [",
    '  a, {"k":1,"l":2},',
    "]",
    "{{/* it's: x */}}",
    "list:",
    "  - run: |",
    ...Array.from({ length: 900 }, () => "      not: 'a key' # nor a comment"),
    "    after: *f",
  ];
  await user.open({ "a.yaml": `${lines.join("\n")}\n` });
  const coloured = () =>
    user.page
      .locator(".cm-line [class^=yaml-]")
      .evaluateAll((all) => all.map((span) => `${span.className.slice(5)} ${span.textContent}`).join(", "));
  await eventually(async () =>
    assert.equal(
      await coloured(),
      `key url, comment # one, key it's, comment # two, key flow, key a, string "b: c", key 'd', anchor &f, ` +
        `key long, string "one, string   two: # three", key more, key "k", key "l", key list, key run`,
    ),
  );
  await user.clickLine("list:");
  await user.page.keyboard.press("ControlOrMeta+End");
  await eventually(async () => assert.equal(await coloured(), "key after, anchor *f"));
});

scenario("the first jump to a far field lands in sight", async (user) => {
  await user.start("Environment", "Three clusters with defaults");
  await user.page.keyboard.press("ControlOrMeta+k");
  await user.page.getByRole("searchbox").fill("batch maxScale");
  await user.page.keyboard.press("Enter");
  await eventually(async () => assert.match(await user.focused(), /clusters\/2.*maxScale/));
  await user.problems();
  const { y } = await user.page.locator(":focus").boundingBox();
  assert.ok(y > 50 && y < 870, `at ${y}`);
});

scenario("Tab takes a completion, and Ctrl+K finds a field of another document", async (user) => {
  await user.open({ "a.yaml": "name: web\nimage: web\n---\nother: {deep: 1}\n" });
  await user.field("/image").waitFor();
  await user.clickLine("image");
  await user.page.keyboard.type("\nworkingD");
  await user.page.locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)").waitFor();
  // The list takes no key in its first moments.
  await user.page.waitForTimeout(500);
  await user.page.keyboard.press("Tab");
  await user.page.keyboard.type("/a");
  await user.page.keyboard.press("ControlOrMeta+k");
  await user.page.getByRole("searchbox").fill("other deep");
  await user.page.keyboard.press("Enter");
  await eventually(async () => assert.equal(await user.focused(), "/other/deep"));
  assert.match(await user.text(), /^workingDir: \/a$/m);
});

scenario("markup in keys, values, comments and help stays text", async (user) => {
  const markup = "<img src=x onerror=alert(1)>";
  const schema = object({ [markup]: { type: "integer", description: markup } }, { title: markup });
  await user.open({ "a.yaml": `"${markup}": "${markup}" # ${markup}\n`, "s.json": schema });
  await user.field(`/${markup}`).focus();
  assert.match((await user.problems())[0], /^<img/);
  assert.equal(await user.page.locator(".help").last().textContent(), markup);
  assert.equal(await user.page.locator("img[src=x]").count(), 0);
});

scenario(
  "on a narrow screen the panes are tabs and nothing overflows",
  async (user) => {
    await user.start("Environment", "Three clusters with defaults");
    await user.set("/spec/infra/budget/addLimit", -1);
    await user.problems();
    const overflow = () =>
      [document.documentElement, document.querySelector(".form")].map((box) => box.scrollWidth - box.clientWidth);
    assert.deepEqual(await user.page.evaluate(overflow), [0, 0]);
    await user.page.getByRole("button", { name: /^Problems/ }).click();
    assert.ok(await user.field("/metadata/name").isHidden());
    await user.page.locator(".problems .message").click();
    await eventually(async () => assert.equal(await user.focused(), "/spec/infra/budget/addLimit"));
  },
  { viewport: { width: 375, height: 700 } },
);

scenario("a key that stays equal to its sibling's is not written, and the reason stays on show", async (user) => {
  await user.open({ "a.yaml": "app: 1\nweb: 2\n" });
  await user.row("/web").getByLabel("Key").click();
  await user.page.keyboard.press("ControlOrMeta+a");
  await user.typeAcross("app", "3");
  await user.page.getByText("There is already a key named app here.").waitFor();
  assert.equal(await user.text(), "app: 1\nweb: 3\n");
});
