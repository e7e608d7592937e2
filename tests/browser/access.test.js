// For everyone: axe-core, the keyboard, screen readers and small screens.

import assert from "node:assert/strict";
import axe from "axe-core";
import { eventually, scenarios } from "./support/site.js";

const scenario = scenarios();
const STARTERS = {
  Environment: "Three clusters with defaults",
  Deploy: "Database with storage",
  Network: "Site with substitutions",
  Elasticsearch: "Hot and warm tiers",
  Container: "Locked-down worker",
  Kubernetes: "Deployment",
};

async function audit({ page }, where) {
  await page.evaluate(axe.source);
  const { violations, passes } = await page.evaluate(() => window.axe.run());
  assert.deepEqual(
    violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${where}: ${id}: ${html}`)),
    [],
  );
  assert.ok(passes.length > 10);
}

async function eachKind(user, check) {
  await check("first screen");
  for (const [kind, starter] of Object.entries(STARTERS)) {
    await user.start(kind, starter);
    await user.problems();
    await check(kind);
    await user.command("Close the file");
    await user.button("Dismiss").click();
  }
}

for (const colorScheme of ["light", "dark"]) {
  scenario(
    `axe finds nothing on the first screen, on each kind, or in what opens over them, in ${colorScheme}`,
    async (user) => {
      await eachKind(user, (where) => audit(user, where));
      await user.start("Container", "Web server with probes");
      await user.set("/name", "Wrong");
      await user.problems();
      for (const [name, shown] of [
        ["Changes", ".change"],
        ["Output", ".output pre"],
        ["Share", "dialog"],
        ["New", ".popup"],
        ["More", ".popup"],
      ]) {
        await user.button(name).click();
        await user.page.locator(shown).waitFor();
        await user.problems();
        await audit(user, name);
        await user.page.keyboard.press("Escape");
      }
    },
    { colorScheme },
  );
}

for (const [name, options] of [
  ["375 px wide", { viewport: { width: 375, height: 667 } }],
  ["200% zoom", { viewport: { width: 640, height: 360 }, deviceScaleFactor: 2 }],
]) {
  scenario(
    `at ${name} nothing sticks out sideways, and a field can be edited`,
    async (user) => {
      const overflowing = () =>
        [...document.querySelectorAll("html, main, .top-bar")]
          .filter((part) => part.scrollWidth > part.clientWidth + 1)
          .map((part) => part.className);
      await eachKind(user, async (where) => assert.deepEqual(await user.page.evaluate(overflowing), [], where));
      await user.start("Container", "Web server with probes");
      await user.set("/name", "shop");
      assert.match(await user.text(), /^name: shop$/m);
    },
    options,
  );
}

scenario("a shortcut works the moment that a question is dismissed", async (user) => {
  await user.command("Forget everything on this device…");
  // The browser tells of the closing only a frame later.
  await user.page.locator("dialog[open]").evaluate((dialog) => {
    dialog.close();
    dispatchEvent(new KeyboardEvent("keydown", { key: "k", ctrlKey: true }));
  });
  await eventually(async () => assert.equal(await user.focused(), "Find a field, file or command"));
});

scenario("the keyboard alone starts, edits, adds, moves, removes and saves, and errors are announced", async (user) => {
  const { keyboard } = user.page;
  const focusedName = () =>
    user.page.evaluate(
      () => document.activeElement.name || document.activeElement.ariaLabel || document.activeElement.textContent,
    );
  const reach = async (name, key = "Tab") => {
    for (let presses = 0; (await focusedName()) !== name; presses++) {
      assert.ok(presses < 80, `${name} cannot be reached`);
      await keyboard.press(key);
    }
  };
  const press = async (name, key) => (await reach(name, key), keyboard.press("Enter"));
  const landsOn = (name) => eventually(async () => assert.equal(await focusedName(), name));
  await press("New");
  await landsOn("Search kinds");
  await keyboard.type("container empty\n");
  await user.field("/name").waitFor();
  await reach("/name");
  await keyboard.type("Web");
  await eventually(async () =>
    assert.match(await user.page.locator(".announcer[role=status]").textContent(), /Web is not a DNS label.*2 errors/),
  );
  await press("Add field…");
  await landsOn("Search fields");
  await keyboard.type("args\n");
  for (const [index, text] of ["a", "b", "c"].entries()) {
    if (index > 0) await press("Add item");
    await landsOn(`/args/${index}`);
    await keyboard.type(text);
  }
  for (const [action, landing] of [
    ["Move up", "Actions for item 2"],
    ["Remove", "Actions for item 2"],
  ]) {
    await keyboard.press((await focusedName()).startsWith("/") ? "Tab" : "Shift");
    await keyboard.press("Enter");
    await user.page.getByRole("dialog").waitFor();
    await press(action, "ArrowDown");
    await landsOn(landing);
  }
  const saved = await user.download(() => keyboard.press("ControlOrMeta+s"));
  assert.equal(saved.bytes.toString(), "name: Web\nargs:\n  - a\n  - b\n");
});
