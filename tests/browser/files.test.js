import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { eventually, scenarios } from "./support/site.js";

const scenario = scenarios();
const WEB = "\uFEFFname: web # the shop\r\nimage: web:1\r\n";
const TREE = { "apps/web.yaml": WEB, "apps/bad.yml": "name: Bad\nimage: a\n", ".git/x.yaml": "a: 1", "notes.txt": "" };

/** No test can work the system's pickers, so they hand over real handles from the origin's private file system. */
async function putOnDisk({ page }, files) {
  await page.evaluate(async (all) => {
    const repo = await (await navigator.storage.getDirectory()).getDirectoryHandle("repo", { create: true });
    window.onDisk = async (path) => {
      let folder = repo;
      for (const name of path.split("/").slice(0, -1)) folder = await folder.getDirectoryHandle(name, { create: true });
      return folder.getFileHandle(path.split("/").at(-1), { create: true });
    };
    for (const [path, text] of Object.entries(all))
      await new Blob([text]).stream().pipeTo(await (await window.onDisk(path)).createWritable());
    window.showDirectoryPicker = async () => repo;
    window.showOpenFilePicker = async () => [await window.onDisk(Object.keys(all)[0])];
  }, files);
}

async function readDisk({ page }, path) {
  const read = async (name) => [...new Uint8Array(await (await (await window.onDisk(name)).getFile()).arrayBuffer())];
  return Buffer.from(await page.evaluate(read, path)).toString();
}

async function checkFolder(user) {
  await eventually(async () => assert.deepEqual(await user.files(), ["bad.yml", "web.yaml"]));
  await user.page.getByRole("button", { name: "bad.yml error 1" }).waitFor();
  await user.page.getByRole("button", { name: "web.yaml no problems" }).waitFor();
  const zip = unzipSync((await user.download(() => user.command("Download all as a zip"))).bytes);
  assert.deepEqual(Object.keys(zip), ["repo/apps/bad.yml", "repo/apps/web.yaml"]);
  assert.equal(Buffer.from(zip["repo/apps/web.yaml"]).toString(), WEB);
  assert.equal(strFromU8(zip["repo/apps/bad.yml"]), TREE["apps/bad.yml"]);
  assert.equal((await user.download()).name, "bad.yml");
}

scenario("a folder opens with each file's problems, and comes back as a zip", async (user) => {
  await putOnDisk(user, TREE);
  await user.button("Choose a folder…").click();
  await checkFolder(user);
});

scenario("without file handles, a folder opens too and Ctrl+S downloads", async (user) => {
  const repo = join(mkdtempSync(join(tmpdir(), "formwork-")), "repo");
  for (const [path, text] of Object.entries(TREE)) {
    mkdirSync(dirname(join(repo, path)), { recursive: true });
    writeFileSync(join(repo, path), text);
  }
  await user.page.evaluate(() => delete window.showDirectoryPicker);
  const [chooser] = await Promise.all([user.page.waitForEvent("filechooser"), user.button("Choose a folder…").click()]);
  await chooser.setFiles(repo);
  await checkFolder(user);
  assert.equal((await user.download(() => user.page.keyboard.press("ControlOrMeta+s"))).name, "bad.yml");
});

scenario("Ctrl+S saves in place, and asks before overwriting a file that has changed on disk", async (user) => {
  await putOnDisk(user, { "web.yaml": WEB });
  await user.button("Open").click();
  for (const name of ["shop", "store"]) {
    await user.set("/name", name);
    await user.page.keyboard.press("ControlOrMeta+s");
    await eventually(async () => assert.equal(await readDisk(user, "web.yaml"), WEB.replace("web #", `${name} #`)));
    await user.page.getByRole("img", { name: "edited" }).waitFor({ state: "detached" });
  }
  await putOnDisk(user, { "web.yaml": "theirs: 1\n" });
  await user.set("/name", "mine");
  await user.button("Save").click();
  await user.button("Open it beside mine").click();
  assert.deepEqual([await user.text(), await readDisk(user, "web.yaml")], ["theirs: 1\n", "theirs: 1\n"]);
  await user.page.getByRole("button", { name: /^web.yaml/ }).click();
  await user.button("Save").click();
  await user.button("Overwrite").click();
  await eventually(async () => assert.match(await readDisk(user, "web.yaml"), /name: mine/));
});

scenario("a second Ctrl+S does not take the first one's writing for someone else's", async (user) => {
  await putOnDisk(user, { "web.yaml": WEB });
  await user.button("Open").click();
  await user.set("/name", "shop");
  await user.page.evaluate(() => {
    const { getFile } = FileSystemFileHandle.prototype;
    // The next reading of the disk waits, and the later ones do not.
    FileSystemFileHandle.prototype.getFile = async function () {
      FileSystemFileHandle.prototype.getFile = getFile;
      await new Promise((resolve) => (window.goOn = resolve));
      return this.getFile();
    };
  });
  await user.page.keyboard.press("ControlOrMeta+s");
  await user.page.keyboard.press("ControlOrMeta+s");
  await user.page.getByText(/^Saved/).waitFor();
  await user.set("/name", "store");
  await user.page.evaluate(() => window.goOn());
  await eventually(async () => assert.match(await readDisk(user, "web.yaml"), /name: store/));
});

scenario("two files with one name and text are each saved to their own folder", async (user) => {
  await putOnDisk(user, { "prod/web.yaml": WEB });
  await user.button("Open").click();
  await user.set("/name", "prod");
  await putOnDisk(user, { "test/web.yaml": WEB });
  await user.button("Open").click();
  await eventually(async () => assert.deepEqual(await user.files(), ["web.yaml", "web.yaml (2)"]));
  await user.page.locator(".files .entry").first().click();
  await user.button("Save").click();
  await eventually(async () => assert.match(await readDisk(user, "prod/web.yaml"), /name: prod/));
  assert.equal(await readDisk(user, "test/web.yaml"), WEB);
});

scenario("after a reload, a draft is saved only to the file that the user says it is of", async (user) => {
  await putOnDisk(user, { "dev/web.yaml": WEB });
  await user.button("Open").click();
  await user.set("/name", "dev");
  await eventually(async () => assert.match(await user.stored(), /name: dev/));
  await user.arrive();
  await putOnDisk(user, { "prod/web.yaml": WEB });
  await user.button("Open").click();
  await user.button("No, open it beside mine").click();
  await user.set("/image", "prod");
  await user.button("Save").click();
  await eventually(async () => assert.equal(await readDisk(user, "prod/web.yaml"), WEB.replace("web:1", "prod")));
  await putOnDisk(user, { "dev/web.yaml": WEB });
  await user.button("Open").click();
  await user.button("Yes, go on with my changes").click();
  await user.button("Save").click();
  await eventually(async () => assert.equal(await readDisk(user, "dev/web.yaml"), WEB.replace("web #", "dev #")));
});

scenario("of two restored drafts with one name, the one on show is asked about", async (user) => {
  for (const folder of ["dev", "prod"]) {
    await putOnDisk(user, { [`${folder}/web.yaml`]: WEB });
    await user.button("Open").click();
    await eventually(async () => assert.equal(await user.field("/name").inputValue(), "web"));
    await user.set("/name", folder);
    await eventually(async () => assert.ok((await user.stored()).includes(`name: ${folder}`)));
  }
  await user.arrive();
  await putOnDisk(user, { "prod/web.yaml": WEB });
  await user.button("Open").click();
  await user.button("Yes, go on with my changes").click();
  await user.button("Save").click();
  await eventually(async () => assert.equal(await readDisk(user, "prod/web.yaml"), WEB.replace("web #", "prod #")));
});

scenario("a file with a blank is never saved over its original", async (user) => {
  await putOnDisk(user, { "a.yaml": "a: 1\ntoken: hunter2\n" });
  await user.button("Open").click();
  await user.field("/token").fill("FORMWORK-BLANK");
  await user.button("Save").click();
  await user.page.getByText(/was not saved: it has blanks/).waitFor();
  assert.deepEqual(
    [(await user.download()).name, await readDisk(user, "a.yaml")],
    ["a.blanked.yaml", "a: 1\ntoken: hunter2\n"],
  );
});

scenario("files are renamed and duplicated, and documents added and removed", async (user) => {
  await user.open({ "web.yaml": WEB });
  await user.command("Rename the file…");
  await user.page.getByRole("searchbox", { name: "New name" }).fill("shop.yaml");
  await user.page.keyboard.press("Enter");
  await user.command("Duplicate the file");
  await eventually(async () => assert.deepEqual(await user.files(), ["shop.yaml", "shop-2.yaml"]));
  await user.command("Add a document…");
  await user.page.getByRole("searchbox").fill("kubernetes namespace");
  await user.page.keyboard.press("Enter");
  await user.field("/metadata/name").waitFor();
  const added = "apiVersion: v1\r\nkind: Namespace\r\nmetadata:\r\n  name: shop\r\n";
  assert.equal(await user.text(), `${WEB}---\r\n${added}`);
  await user.page.getByRole("navigation", { name: "Documents" }).getByRole("button").first().click();
  await user.command("Remove this document");
  assert.equal(await user.text(), `\uFEFF${added}`);
});

scenario("the Changes tab shows the diff and reverts one change", async (user) => {
  await user.open({ "a.yaml": "a: 1\nb: 2\nc: 3\n" });
  await user.set("/a", 10);
  await user.set("/c", 30);
  await user.button("Changes").click();
  await eventually(async () =>
    assert.deepEqual(await user.page.locator(".removed, .added").allTextContents(), [
      "- a: 1\n",
      "+ a: 10\n",
      "- c: 3\n",
      "+ c: 30\n",
    ]),
  );
  await user.button("Revert the change at line 1").click();
  await user.page.getByText("1 change since").waitFor();
  assert.equal(await user.text(), "a: 1\nb: 2\nc: 30\n");
});

scenario("pasted output of kubectl is cleaned up with one click", async (user) => {
  const clean = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n";
  await user.page.evaluate(
    (text) => navigator.clipboard.writeText(text),
    `${clean}  uid: abc\nstatus:\n  phase: Active\n`,
  );
  await user.page.keyboard.press("ControlOrMeta+v");
  await user.button("Clean up").first().click();
  assert.equal(await user.text(), clean);
});

scenario("Ctrl+K finds a field that is not set, a file and a command", async (user) => {
  await user.open({ "web.yaml": WEB, "other.yaml": "a: 1\n" });
  await user.field("/name").waitFor();
  const find = async (text) => {
    await user.page.keyboard.press("ControlOrMeta+k");
    await user.page.getByRole("searchbox").fill(text);
    await user.page.keyboard.press("Enter");
  };
  await find("runasuser");
  await eventually(async () => assert.equal(await user.focused(), "/securityContext/runAsUser"));
  await find("image");
  await eventually(async () => assert.equal(await user.focused(), "/image"));
  await user.page.keyboard.type("new");
  assert.equal(await user.field("/image").inputValue(), "new");
  await find("other.y");
  await user.field("/a").waitFor();
  await find("close the file");
  await eventually(async () => assert.deepEqual(await user.files(), ["web.yaml"]));
});

/** Runs in the page. Each look at the clock takes a millisecond, so that reading is slow on any machine. */
function watchProgress() {
  let now = Date.now();
  Date.now = () => ++now;
  const look = () => (window.shown ??= document.querySelector("progress")?.max);
  new MutationObserver(look).observe(document, { childList: true, subtree: true });
}

scenario(
  "opening many files shows progress, and so does restoring them",
  async (user) => {
    const text = `${WEB}args: [${"a, ".repeat(3000)}]`;
    await user.open(Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`${index}.yaml`, text])));
    assert.equal(await user.page.evaluate(() => window.shown), 60);
    await eventually(async () => assert.equal(await user.page.locator(".files .valid").count(), 60));
    await user.arrive();
    assert.deepEqual([await user.page.evaluate(() => window.shown), (await user.files()).length], [60, 60]);
  },
  { prepare: (page) => page.addInitScript(watchProgress) },
);
