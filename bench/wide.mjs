// Times what the peers have no match for: node wide.mjs [--rounds 3] [--only words]
// Each step's figures are its time until the result is painted, and the longest task that held up the page.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { chromium } from "playwright-core";
import { quantile, show, table } from "./lib/report.mjs";
import { executablePath } from "./lib/session.mjs";
import { build, serve } from "./lib/site.mjs";
import { trackWasmMemory, wasmBytes } from "./lib/wasm-memory.mjs";
import { elasticsearch } from "./workloads.mjs";

process.chdir(fileURLToPath(new URL(".", import.meta.url)));
const { values: flags } = parseArgs({
  options: { rounds: { type: "string", default: "3" }, only: { type: "string", default: "" } },
});
const corpus = "../../shared/corpus";
const folder = mkdtempSync(join(tmpdir(), "formwork-bench-"));
const written = (name, text) => (writeFileSync(join(folder, name), text), join(folder, name));
const repeated = (count, item) => Array.from({ length: count }, (_, index) => item(index)).join("");
const starter = (name) => readFileSync(`../schemas/${name}.yaml`, "utf8");

const button = (page, name) => page.getByRole("button", { name, exact: true });
const field = (page, pointer) => page.locator(`[name="${pointer}"]`);
const checked = (page) => page.locator('.workbench:not([hidden]) .problems[aria-busy="false"]').waitFor();
const open = (page, files) => page.locator("input[type=file]").setInputFiles(files);
async function find(page, query) {
  await page.keyboard.press("ControlOrMeta+k");
  await page.getByRole("searchbox").fill(query);
}

/** Opening, and then the common edits at the far end of a long list. */
const longList = (count) => async (page, step) => {
  const [file, last] = [written("logs.yaml", elasticsearch(count)), `/spec/nodeSets/${count - 1}`];
  await step(
    "open",
    () => open(page, file),
    () => field(page, "/spec/version").waitFor(),
  );
  await step(
    "reload",
    () => page.reload().then(() => page.evaluate(() => (window.started = 0))),
    () => field(page, "/spec/version").waitFor(),
  );
  await step("search", () => find(page, `data-${count - 1} count`));
  await step(
    "go to the last item",
    () => page.keyboard.press("Enter"),
    () => field(page, `${last}/count`).waitFor(),
  );
  await step("a key in the last item", () => page.keyboard.press("1"));
  await step(
    "a key, until checked",
    () => page.keyboard.press("1"),
    () => checked(page),
  );
  await step("move an item", () => page.locator(`[data-pointer="${last}"] > header .up`).click());
  await step("add an item", () => page.locator('[data-pointer="/spec/nodeSets"] > .inside > .footer .add').click());
  await step("undo", () => page.keyboard.press("ControlOrMeta+z"));
  await page.locator(".cm-line", { hasText: "zone-" }).last().click();
  await step("a key in the text pane", () => page.keyboard.press("x"));
  await page.keyboard.press("End");
  await page.keyboard.press("Enter");
  await step("a key that breaks the text", () => page.keyboard.press("x"));
  await step("a key in broken text", () => page.keyboard.press("x"));
  await step(
    "show the diff",
    () => button(page, "Changes").click(),
    () => page.locator(".change").first().waitFor(),
  );
};

const pictured = (name, text, pointer, shown) => async (page, step) => {
  await step(
    "open, until drawn",
    () => open(page, written(name, text)),
    () => page.locator(shown).first().waitFor(),
  );
  if (await button(page, "Output").isVisible()) await button(page, "Output").click();
  await field(page, pointer).click();
  await step(
    "a key, until redrawn",
    () => page.keyboard.press("1"),
    () => checked(page),
  );
};

const clusters = starter("environment/single-cluster").replace(
  / {2}clusters:\n[^]*/,
  (own) => own + repeated(50, (index) => `    - name: c${index}\n      infra: {subnetNum: ${index + 2}}\n`),
);
const containers = starter("deploy/web-app").replace(
  /^( +)containers:\n/m,
  (own, indent) => own + repeated(50, (index) => `${indent}  - {name: c${index}, image: app}\n`),
);
const variables = `name: web\nimage: web\nenv:\n${repeated(500, (index) => `  - {name: V${index}, value: v}\n`)}`;

const scenes = {
  "15,000 lines": longList(500),
  "150,000 lines": longList(5000),
  "50 clusters": pictured("environment.yaml", clusters, "/metadata/name", ".tile"),
  "A Network": pictured("network.yaml", starter("network/proxy"), "/metadata/name", ".tile"),
  "A Deploy of 50 containers": pictured("deploy.yaml", containers, "/name", ".tile"),
  "A Container of 500 variables": pictured("container.yaml", variables, "/name", ".form [name]"),
};
if (existsSync(corpus)) {
  const real = readdirSync(corpus, { recursive: true }).filter((name) => /^(manifests|crs|kinds).*\.yaml$/.test(name));
  scenes["A 2.8 MB CRD"] = async (page, step) => {
    await step(
      "open",
      () => open(page, join(corpus, "crds/argo-workflows__argoproj.io_workflows.yaml")),
      () => field(page, "/metadata/name").waitFor(),
    );
    const workflow = join(
      corpus,
      real.find((name) => name.includes("/workflow.argoproj.io/")),
    );
    await step(
      "open a Workflow, until checked",
      () => open(page, workflow),
      () =>
        field(page, "/spec/entrypoint")
          .waitFor()
          .then(() => checked(page)),
    );
    await field(page, "/spec/entrypoint").click();
    await step(
      "a key, until checked",
      () => page.keyboard.press("x"),
      () => checked(page),
    );
    await step("search", () => find(page, "memory"));
  };
  scenes["500 real files"] = async (page, step) => {
    const files = Array.from({ length: 500 }, (_, index) =>
      written(`${index}.yaml`, readFileSync(join(corpus, real[index % real.length]))),
    );
    await step(
      "open, until all are checked",
      () => open(page, files),
      () => page.getByRole("heading", { name: "Files 500" }).waitFor(),
    );
    await page.locator(".form input[type=text][name]").first().click();
    await step(
      "a key, until checked",
      () => page.keyboard.press("x"),
      () => checked(page),
    );
    await step(
      "show another file",
      () => page.locator(".files .entry").nth(7).click(),
      () => checked(page),
    );
  };
}

function watchTasks() {
  window.longest = 0;
  new PerformanceObserver((tasks) =>
    tasks.getEntries().forEach(({ duration }) => (window.longest = Math.max(window.longest, duration))),
  ).observe({ type: "longtask" });
  // A step starts with the page's first event, so that the driver's own work is left out.
  for (const name of ["keydown", "click", "change"])
    addEventListener(name, (event) => (window.started ??= event.timeStamp), true);
}

await build();
const site = await serve();
const samples = new Map();
const note = (name, sample) => samples.set(name, [...(samples.get(name) ?? []), sample]);
for (let round = 0; round < flags.rounds; round++) {
  for (const [scene, play] of Object.entries(scenes).filter(([name]) => name.includes(flags.only))) {
    const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await page.addInitScript(`(${trackWasmMemory})();(${watchTasks})()`);
    await page.goto(`${site.base}formwork/`);
    await page.waitForTimeout(2500);
    await play(page, async (name, act, until) => {
      await page.evaluate(() => Object.assign(window, { longest: 0, started: undefined }));
      await act();
      await until?.();
      const ms = await page.evaluate(
        () =>
          new Promise((resolve) =>
            requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - window.started))),
          ),
      );
      // What the step sets off later counts too: its check, and storing the draft.
      await checked(page);
      await page.waitForTimeout(900);
      note(`${scene}: ${name}`, {
        ms,
        longest: await page.evaluate(() => window.longest),
        bytes: await wasmBytes(page),
      });
    });
    await browser.close();
  }
}
site.close();

const program = join(process.env.CARGO_TARGET_DIR ?? "../target", "release/formwork");
const commands = {
  "one small file": ["../schemas/kubernetes/starters.yaml"],
  "15,000 lines": [written("l.yaml", elasticsearch(500))],
  "150,000 lines": [written("xl.yaml", elasticsearch(5000))],
  ...(existsSync(corpus) && {
    "the corpus with its CRDs": ["crds", "crs", "manifests", "kinds"].map((name) => join(corpus, name)),
  }),
};
for (const [name, paths] of Object.entries(commands).filter(() => "formwork check".includes(flags.only))) {
  for (let round = 0; round < flags.rounds; round++) {
    const start = performance.now();
    const { status, stderr, error } = spawnSync(program, ["check", ...paths], { maxBuffer: 1 << 30 });
    if (status !== 0 && status !== 1) throw error ?? new Error(String(stderr));
    note(`formwork check: ${name}`, { ms: performance.now() - start });
  }
}

const rows = [...samples].map(([name, all]) => {
  const [ms, longest, bytes] = ["ms", "longest", "bytes"].map((key) =>
    quantile(
      all.map((sample) => sample[key]),
      0.5,
    ),
  );
  return [name, show(ms), longest < 50 ? "under 50" : show(longest), show(bytes / 1e6)];
});
console.log(table(["step", "ms", "longest task ms", "WebAssembly MB"], rows));
