// What the kinds add to the page: inherited values, pictures and outputs.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { parseAllDocuments } from "yaml";
import { eventually, scenarios } from "./support/site.js";

const scenario = scenarios();
const tile = (user, text) => user.page.locator(".pictures .tile", { hasText: text });

scenario("two clusters on one subnet show in the picture, and one click mends it", async (user) => {
  await user.start("Environment", "Three clusters with defaults");
  await tile(user, "shop").click();
  await eventually(async () => assert.equal(await user.focused(), "/spec/clusters/1/infra/subnetNum"));
  await user.set("/spec/clusters/1/infra/subnetNum", 1);
  assert.deepEqual(await user.problems(), ["Subnet 1 is already used by cluster platform."]);
  await tile(user, "2 clusters").and(user.page.locator(".wrong")).waitFor();
  await user.button("Use 2, the first free one", user.page.locator(".form")).click();
  assert.deepEqual(await user.problems(), []);
});

scenario("an inherited value is a placeholder, and Override copies a pool whole", async (user) => {
  await user.start("Environment", "Three clusters with defaults");
  const [before, cluster] = [await user.text(), "/spec/clusters/1/infra"];
  assert.equal(await user.field(`${cluster}/version`).getAttribute("placeholder"), "1.33.4");
  await user.button("Override", user.row(`${cluster}/pools/default`)).click();
  await user.set(`${cluster}/pools/default/scale`, 5);
  const pool =
    "          default:\n            vmSize: Standard_D4s_v5\n            scale: 5\n            mode: System\n";
  assert.equal(await user.text(), before.replace("maxScale: 12\n", `maxScale: 12\n${pool}`));
});

scenario("change windows follow the schedule's time zone", async (user) => {
  await user.start("Environment", "Three clusters with defaults");
  const hour = new Date().toLocaleString("en-GB", { timeZone: "Asia/Tokyo", hour: "2-digit" });
  await user.set("/spec/infra/schedule", `TZ=Asia/Tokyo * ${hour},${(Number(hour) + 1) % 24} * * *`);
  await tile(user, "Open now").waitFor();
  await user.set("/spec/infra/schedule", "TZ=No/Where * * * * *");
  await user.problems();
  assert.equal(await user.page.getByText("Next change windows").count(), 0);
});

scenario("the Output tab follows the form, lists what is left out, and downloads", async (user) => {
  await user.start("Deploy", "Database with storage");
  await user.button("Output").click();
  await user.set("/spec/replicas", 4);
  await user.page.locator(".output pre", { hasText: "replicas: 4" }).waitFor();
  assert.deepEqual(await user.page.locator(".output li button").allTextContents(), ["backups", "bin_apply"]);
  const [file] = await Promise.all([user.page.waitForEvent("download"), user.button("Download output").click()]);
  const text = readFileSync(await file.path(), "utf8");
  const kinds = parseAllDocuments(text).map((document) => document.get("kind"));
  assert.deepEqual(kinds, ["Namespace", "PersistentVolume", "PersistentVolumeClaim", "Deployment", "Service"]);
  assert.equal(file.suggestedFilename(), "orders-db.k8s.yaml");
  await user.button("Copy output").click();
  await eventually(async () => assert.equal(await user.page.evaluate(() => navigator.clipboard.readText()), text));
  const choices = await user
    .field("/spec/containers/0/volumeMounts/0/name")
    .evaluate((box) => [...box.list.options].map(({ value }) => value));
  assert.ok(choices.includes("orders-db-login"));
});

scenario("a Terraform file opens as containers, which render back", async (user) => {
  await user.open({ "main.tf": 'container {\n  name = "web"\n  image = var.image\n  args = ["$${A}"]\n}\n' });
  await user.page.locator(".toast", { hasText: "line 3, image = var.image" }).waitFor();
  assert.deepEqual(await user.problems(), ["image is required."]);
  await user.set("/image", "web:1");
  await user.button("Output").click();
  await user.problems();
  const block = 'container {\n  name  = "web"\n  image = "web:1"\n  args  = ["$${A}"]\n}\n';
  assert.equal(await user.page.locator(".output pre").textContent(), block);
  await user.open({ "broken.tf": "a = " });
  await user.page.getByText(/broken.tf was not opened.*line 1/).waitFor();
});
