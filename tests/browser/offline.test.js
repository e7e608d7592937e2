import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { eventually, scenarios } from "./support/site.js";

const scenario = scenarios();
const options = { serviceWorkers: "allow" };
const caches = ({ page }) => page.evaluate(() => window.caches.keys());
const isKept = ({ page }) => page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");

/** The same build under another release's name. */
function nextRelease(dist) {
  const next = mkdtempSync(join(tmpdir(), "formwork-"));
  cpSync(dist, next, { recursive: true });
  const old = readdirSync(next).find((name) => name.startsWith("release-"));
  renameSync(join(next, old), join(next, "release-next"));
  for (const file of ["index.html", "offline.js"].map((name) => join(next, name))) {
    writeFileSync(file, readFileSync(file, "utf8").replaceAll(old, "release-next"));
  }
  return next;
}

async function whileDown(user, body) {
  user.server.state.isDown = true;
  try {
    await body();
  } finally {
    user.server.state.isDown = false;
  }
}

scenario(
  "after one visit everything works with no network, even what that visit did not use",
  async (user) => {
    await isKept(user);
    await whileDown(user, async () => {
      await user.page.reload();
      await user.start("Kubernetes", "Deployment");
      await user.set("/spec/replicas", "-1");
      assert.equal((await user.problems()).length, 1);
      await user.page.locator(".cm-line", { hasText: "replicas: -1" }).waitFor();
      assert.equal((await user.download(() => user.command("Download all as a zip"))).name, "formwork.zip");
    });
    assert.match((await caches(user)).join(), /^formwork:\/some\/folder\/:release-\w+$/);
    await user.command("Forget everything on this device…");
    await user.button("Forget everything").click();
    await eventually(async () => assert.deepEqual(await caches(user), []));
  },
  options,
);

scenario(
  "a new release is picked up whole, keeps the drafts, and leaves an open tab its own files",
  async (user) => {
    await user.open({ "a.yaml": "a: 1\n" });
    await user.set("/a", 2);
    await eventually(async () => assert.match(await user.stored(), /a: 2/));
    await isKept(user);
    const { state } = user.server;
    const old = state.dist;
    state.dist = nextRelease(old);
    try {
      const next = await user.newTab();
      assert.deepEqual([await next.text(), (await next.problems()).length], ["a: 2\n", 1]);
      const loaded = await next.page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
      assert.deepEqual(
        loaded.filter((url) => !url.includes("/release-next/")),
        [],
      );
      await eventually(async () =>
        assert.ok(
          await next.page.evaluate(async () => {
            const { installing, waiting, active } = await navigator.serviceWorker.getRegistration();
            return (await window.caches.keys()).length === 2 && !installing && !waiting && active.state === "activated";
          }),
        ),
      );
      // The server no longer has the file that this needs.
      await user.open({ "namespace.yaml": "apiVersion: v1\nkind: Namespace\nmetadata: {name: a}\n" });
      await user.field("/metadata/name").waitFor();
      await user.page.close();
      await whileDown(next, async () => {
        await next.page.reload();
        await next.button("Download").waitFor();
        await eventually(async () => assert.deepEqual(await caches(next), ["formwork:/some/folder/:release-next"]));
      });
    } finally {
      state.dist = old;
    }
  },
  options,
);
