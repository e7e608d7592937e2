// Nothing is lost, and nothing leaks.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { eventually, root, scenarios } from "./support/site.js";

const scenario = scenarios();
const WEB = "name: web\nimage: web:1\n";
const WITH_SECRET = `${WEB}env:\n  - name: DB_PASSWORD\n    value: "hunter2"\n`;
const fixture = (name) => readFileSync(join(root, "tests/fixtures", name), "utf8");
const isStored = (user, text) => eventually(async () => assert.ok((await user.stored()).includes(text)));

/** Ends the tab's process, so that no handler gets to run. */
async function kill(user) {
  const crashed = user.page.waitForEvent("crash");
  (await user.page.context().newCDPSession(user.page)).send("Page.crash").catch(() => {});
  await crashed;
  return user.newTab();
}

scenario("a killed tab keeps its files, their baselines and schemas, and which was on show", async (user) => {
  await user.open({ "a.yaml": "size: 1\n" });
  await user.set("/size", 7);
  await isStored(user, "size: 7");
  await user.open({ "s.json": { type: "object", properties: { size: { type: "integer", maximum: 5 } } } });
  await isStored(user, "maximum");
  const next = await kill(user);
  assert.deepEqual([await next.files(), await next.problems()], [["a.yaml", "s.json"], ["size must be 5 or less."]]);
  await next.button("Changes").click();
  await next.button("Revert the change at line 1").click();
  assert.equal(await next.text(), "size: 1\n");
});

scenario(
  "an edit is stored within a second, even while typing goes on",
  async (user) => {
    await user.open({ "web.yaml": WEB });
    await isStored(user, "web:1");
    await user.field("/name").click();
    // The page's clock moves only when told to, so a slow machine changes nothing.
    await user.page.clock.pauseAt(Date.now() + 30_000);
    for (const key of "abcdefghi") {
      await user.page.keyboard.press(key);
      await user.page.clock.runFor(100);
    }
    await isStored(user, "name: weba");
  },
  { prepare: (page) => page.clock.install() },
);

scenario("a value leaves the device's storage when a schema that marks it secret is opened", async (user) => {
  await user.open({ "a.yaml": "pin: hunter2\n" });
  await isStored(user, "hunter2");
  await user.open({ "s.json": { type: "object", properties: { pin: { type: "string", writeOnly: true } } } });
  await isStored(user, "pin: FORMWORK-BLANK-1");
  assert.doesNotMatch(await user.stored(), /hunter/);
});

scenario("a pasted secret is guarded, and outlasts the closing of saved files", async (user) => {
  await user.page.evaluate((text) => navigator.clipboard.writeText(text), WITH_SECRET);
  await user.page.keyboard.press("ControlOrMeta+v");
  await user.page.getByText("Some work is kept only in this tab").waitFor();
  await user.open({ "web.yaml": WEB });
  await eventually(async () => assert.deepEqual(await user.files(), ["pasted.yaml", "web.yaml"]));
  await user.command("Close all saved files");
  await eventually(async () => assert.deepEqual(await user.files(), ["pasted.yaml"]));
  await isAskedBeforeLeaving(user);
});

scenario("a secret survives a reload, but is a blank in a new tab until the original is opened", async (user) => {
  await user.open({ "web.yaml": WITH_SECRET });
  await user.set("/name", "shop");
  await isStored(user, "name: shop");
  await user.page.reload();
  assert.equal(await user.field("/env/0/value").inputValue(), "hunter2");
  await user.clickLine("hunter2");
  await user.page.keyboard.type("\n  token: [hunter3");
  await user.page.getByText("Some work is kept only in this tab").waitFor();
  await user.page.waitForTimeout(1000);
  assert.doesNotMatch(await user.stored(), /hunter/);
  const next = await kill(user);
  assert.ok((await next.problems()).includes("A secret was left out here."));
  assert.deepEqual(
    [await next.field("/env/0/value").inputValue(), await next.field("/env/0/value").getAttribute("aria-invalid")],
    ["", "true"],
  );
  await next.open({ "web.yaml": WITH_SECRET });
  await next.page.getByText("Took 1 secret back").waitFor();
  assert.ok((await next.text()).startsWith(WITH_SECRET.replace("name: web", "name: shop")));
  assert.deepEqual(await next.files(), ["web.yaml"]);
});

scenario("two tabs that change one file both keep their version, and are told", async (user) => {
  await user.open({ "web.yaml": WEB });
  await isStored(user, "web:1");
  const other = await user.newTab();
  await other.set("/name", "theirs");
  await isStored(other, "name: theirs");
  await user.set("/name", "mine");
  await user.page.getByText(/also changed in another tab/).waitFor();
  await isStored(user, "name: mine");
  await isStored(user, "name: theirs");
  assert.equal((await (await user.newTab()).files()).length, 2);
});

scenario("a tab that only looks writes nothing", async (user) => {
  await user.open({
    "a.yaml": "pin: hunter2\n",
    "s.json": { type: "object", properties: { pin: { writeOnly: true } } },
  });
  await isStored(user, "FORMWORK-BLANK");
  await isStored(user, "writeOnly");
  const before = await user.stored();
  await (await user.newTab()).problems();
  await user.page.waitForTimeout(1000);
  assert.equal(await user.stored(), before);
});

scenario("closing a file in one tab does not take it from another", async (user) => {
  await user.open({ "web.yaml": WEB });
  await isStored(user, "web:1");
  await (await user.newTab()).button("Close web.yaml").click();
  await user.page.waitForTimeout(1500);
  await isStored(user, "web:1");
});

async function isAskedBeforeLeaving(user) {
  const asked = user.page.waitForEvent("dialog");
  const leaving = user.page.evaluate(() => location.reload());
  assert.equal((await asked).type(), "beforeunload");
  await (await asked).dismiss();
  await leaving;
}

async function expectGuard(user) {
  await user.page.getByText("No draft kept: storage is full or denied").waitFor();
  await isAskedBeforeLeaving(user);
  assert.match(await user.text(), /name: shop/);
}

scenario("when storage is full, the page says so and guards against leaving", async (user) => {
  const quota = { origin: new URL(user.server.url).origin, quotaSize: 1 };
  await (await user.page.context().newCDPSession(user.page)).send("Storage.overrideQuotaForOrigin", quota);
  await user.page.reload();
  await user.open({ "web.yaml": `${WEB}# ${Array.from({ length: 60_000 }, Math.random).join("\n# ")}\n` });
  await user.set("/name", "shop");
  await expectGuard(user);
});

scenario(
  "when storage is denied, the page says so and guards against leaving",
  async (user) => {
    await user.open({ "web.yaml": WEB });
    await user.set("/name", "shop");
    await expectGuard(user);
  },
  {
    prepare: (page) =>
      page.addInitScript(() => {
        for (const name of ["indexedDB", "sessionStorage", "localStorage"]) {
          Object.defineProperty(window, name, {
            get() {
              throw new DOMException("denied", "SecurityError");
            },
          });
        }
      }),
  },
);

scenario("drafts of every released format open, and one of a later format is left alone", async (user) => {
  await user.page.evaluate(
    async ([first, second]) => {
      const scope = `formwork:${location.pathname}`;
      sessionStorage.setItem(`${scope}:draft`, first);
      const request = indexedDB.open(scope);
      await new Promise((resolve) => request.addEventListener("success", resolve));
      const files = request.result.transaction("files", "readwrite").objectStore("files");
      files.put({ stamp: "1", draft: second }, "1");
      files.put({ stamp: "1", draft: '{"version":"999"}' }, "2");
      await new Promise((resolve) => files.transaction.addEventListener("complete", resolve));
    },
    [fixture("draft-1.json"), fixture("draft-2.json")],
  );
  await user.page.reload();
  await user.page.getByText(/from a newer Formwork/).waitFor();
  assert.equal(await user.field("/name").inputValue(), "café 😀");
  await isStored(user, "broken.yaml");
  await user.page.reload();
  await eventually(async () =>
    assert.deepEqual((await user.files()).toSorted(), ["broken.yaml", "web.yaml", "web.yaml"]),
  );
  await isStored(user, "999");
});

scenario("after a crash the text can still be downloaded", async (user) => {
  await user.open({ "web.yaml": WEB });
  await user.set("/name", "shop");
  // Placing a menu counts on the page having a root, and panics without one.
  await user.page.evaluate(() => {
    addEventListener(
      "click",
      () => Object.defineProperty(document, "documentElement", { value: null, configurable: true }),
      { capture: true, once: true },
    );
    addEventListener("error", () => delete document.documentElement);
  });
  await user.button("More").click();
  const saved = await user.download(() => user.button("Download web.yaml").click());
  assert.equal(saved.bytes.toString(), WEB.replace("name: web", "name: shop"));
  user.faults.length = 0;
});

scenario("Forget everything leaves nothing, in any tab, and spares other sites of the origin", async (user) => {
  await user.open({ "web.yaml": WITH_SECRET });
  await isStored(user, "web:1");
  const other = await user.newTab();
  await other.set("/env/0/value", "hunter3");
  await user.page.evaluate(() => (sessionStorage.setItem("theirs", "1"), void indexedDB.open("theirs")));
  await user.command("Forget everything on this device…");
  await user.button("Forget everything").click();
  for (const tab of [user, other]) await tab.page.getByText("Everything is forgotten").waitFor();
  await user.page.waitForTimeout(1000);
  assert.equal(await user.stored(), '[[["theirs",[]]],{}]');
  assert.deepEqual(
    await Promise.all([user, other].map(({ page }) => page.evaluate(() => Object.keys(sessionStorage)))),
    [["theirs"], []],
  );
  await user.open({ "next.yaml": WEB });
  await isStored(user, "next.yaml");
});

/** Runs in the page. Parsing takes turns, of which the second waits for `goOn`. */
function holdRestoring() {
  let now = Date.now();
  Date.now = () => (now += 100);
  const wait = setTimeout;
  window.setTimeout = (run, ms) => {
    if (ms) return wait(run, ms);
    window.setTimeout = wait;
    window.goOn = run;
    return 0;
  };
}

async function reloadUntilRestoring(user) {
  await user.open({ "web.yaml": WITH_SECRET });
  await isStored(user, "web:1");
  await user.page.addInitScript(holdRestoring);
  await user.page.reload();
  await user.page.getByText("Restoring").waitFor();
}

scenario("what is forgotten while it is being restored stays forgotten", async (user) => {
  await reloadUntilRestoring(user);
  await user.command("Forget everything on this device…");
  await user.button("Forget everything").click();
  await user.page.getByText("Everything is forgotten").waitFor();
  await user.page.evaluate(() => window.goOn());
  await user.page.locator(".progress").waitFor({ state: "detached" });
  assert.deepEqual(await user.files(), []);
});

scenario("a file that is opened while its draft is being restored is there once", async (user) => {
  await reloadUntilRestoring(user);
  const file = { name: "web.yaml", mimeType: "", buffer: Buffer.from(WITH_SECRET) };
  await user.page.locator("input[type=file]").setInputFiles([file, { ...file, name: "other.yaml" }]);
  await user.page.waitForTimeout(500);
  await user.page.evaluate(() => window.goOn());
  await eventually(async () => assert.deepEqual(await user.files(), ["web.yaml", "other.yaml"]));
});

scenario("a link shows what it shares, leaves secrets out and replaces no draft", async (user) => {
  await user.open({ "web.yaml": WITH_SECRET });
  await user.button("Share").click();
  const dialog = user.page.getByRole("dialog", { name: "Share web.yaml" });
  assert.equal(await dialog.locator("pre").textContent(), WITH_SECRET.replace('"hunter2"', "FORMWORK-BLANK"));
  await user.button("Copy link").click();
  await user.page.getByText(/^Copied/).waitFor();
  const link = await user.page.evaluate(() => navigator.clipboard.readText());
  await user.set("/name", "mine");
  await user.page.goto(link);
  await eventually(async () => assert.deepEqual(await user.files(), ["web.yaml", "web-2.yaml"]));
  assert.deepEqual([await user.problems(), user.page.url()], [["A secret was left out here."], user.server.url]);
  await user.page.getByRole("button", { name: /^web.yaml/ }).click();
  assert.match(await user.text(), /name: mine[^]*hunter2/);
});

scenario("a link of the first format opens, and a damaged or oversized one says so", async (user) => {
  const link = (text) => `${user.server.url}#share1=${deflateSync(text).toString("base64url")}`;
  const good = link(fixture("draft-2.json"));
  const bad = [good.slice(0, -9), `${good}%`, good.replace("share1", "share9"), link("[]")].map((url) => [
    url,
    /damaged/,
  ]);
  for (const [url, message] of [...bad, [link(" ".repeat(200 << 20)), /at most 4 MiB/]]) {
    const tab = await user.newTab(url);
    await tab.page.getByText(message).waitFor();
    assert.deepEqual(await tab.files(), []);
  }
  assert.equal(await (await user.newTab(good)).field("/name").inputValue(), "café 😀");
});

scenario("markup in any key, value, comment, description or name stays text", async (user) => {
  const markup = `<img src=x onerror=alert(1)><b id=injected>"'&amp;`;
  const described = { title: markup, description: markup, default: markup };
  const properties = {
    [markup]: { ...described, enum: [markup, "b"] },
    text: { ...described, pattern: "^a$", patternErrorMessage: markup },
    unset: described,
  };
  const quoted = JSON.stringify(markup);
  await user.open({
    [`${markup}.yaml`]: `# ${markup}\n${quoted}: ${quoted}\ntext: ${quoted}\nlist:\n  - name: ${quoted}\n`,
    "s.json": { type: "object", ...described, properties },
  });
  await user.field("/text").fill(`${markup}x`);
  assert.equal((await user.problems()).length, 1);
  const steps = [
    () => user.helpOf("text"),
    () =>
      user
        .button("Changes")
        .click()
        .then(() => user.page.locator(".added").waitFor()),
    () =>
      user
        .button("Share")
        .click()
        .then(() => user.page.locator("dialog").waitFor()),
    () => user.page.keyboard.press("ControlOrMeta+k").then(() => user.page.getByRole("searchbox").fill("img")),
    () => user.command("Close the file"),
  ];
  for (const step of steps) {
    await step();
    assert.equal(await user.page.locator("#injected, img[src=x]").count(), 0);
    await user.page.keyboard.press("Escape");
  }
  await user.page.locator(".toast", { hasText: markup }).waitFor();
});

scenario("the policy allows no inline script and no other origin", async (user) => {
  await user.page.evaluate(async () => {
    window.violated = [];
    addEventListener("securitypolicyviolation", (event) => window.violated.push(event.effectiveDirective));
    document.body.append(Object.assign(document.createElement("script"), { textContent: "window.ran = true" }));
    // The same server under another name is another origin.
    await fetch(location.href.replace("127.0.0.1", "localhost")).catch(() => {});
  });
  await eventually(async () =>
    assert.deepEqual(await user.page.evaluate(() => window.violated), ["script-src-elem", "connect-src"]),
  );
  assert.equal(await user.page.evaluate(() => window.ran), undefined);
  user.faults.length = 0;
});
