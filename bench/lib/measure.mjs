import { brotliCompressSync, gzipSync } from "node:zlib";
import YAML from "yaml";
import { wasmBytes } from "./wasm-memory.mjs";
import { schemaErrors } from "../workloads.mjs";

const KEYS = 20,
  ERRORS = 3,
  LOOP_MS = 5000,
  REST_MS = 2500;

// The timed run. Slow pages get fewer samples, so that the run fits its cap.
export const timings = (workload) => async (user, out) => {
  const { page } = user;
  const goodKey = String(workload.errorField.value).at(-1);
  out.readyMs = await user.visit();
  // Main-thread CPU time, which other processes disturb far less than they do the wall clock.
  const cdp = await page.context().newCDPSession(page);
  await cdp.send("Performance.enable", { timeDomain: "threadTicks" });
  const cpu = async () =>
    (await cdp.send("Performance.getMetrics")).metrics.find((m) => m.name === "TaskDuration").value * 1000;

  user.phase("open");
  let before = await cpu();
  out.openMs = await user.open(workload);
  out.openCpuMs = (await cpu()) - before;
  out.elements = await page.evaluate(() => document.getElementsByTagName("*").length);

  // The first bad key, straight after opening, pays for anything put off: workers, schema compilation.
  user.phase("first error");
  await user.focus(workload.errorField);
  out.firstErrorMs = await user.overtype("0", "error");
  await user.overtype(goodKey, "valid");

  user.phase("typing");
  await user.focus(workload.textField);
  before = await cpu();
  let typed = "";
  out.keyMs = [];
  for (let i = 0, stop = Date.now() + LOOP_MS; i < KEYS && (i < 3 || Date.now() < stop); i++) {
    const erase = i % 8 >= 5;
    out.keyMs.push(await user.press(erase ? "Backspace" : "x"));
    typed = erase ? typed.slice(1) : `${typed}x`;
  }
  out.keyCpuMs = ((await cpu()) - before) / out.keyMs.length;
  if (!(await user.text()).includes(`: ${workload.textField.value}${typed}\n`))
    throw new Error("typed text is not in the document");

  // After garbage collection; counts workers too, which the DevTools heap figure does not.
  user.phase("memory");
  const { bytes, breakdown } = await page.evaluate(() => performance.measureUserAgentSpecificMemory());
  out.wasmBytes = await wasmBytes(page);
  out.memoryBytes = bytes + out.wasmBytes;
  out.heapBytes = breakdown.filter((b) => b.types.includes("JavaScript")).reduce((sum, b) => sum + b.bytes, 0);

  user.phase("errors");
  await user.focus(workload.errorField);
  out.errorMs = [];
  for (let i = 0, stop = Date.now() + LOOP_MS; i < ERRORS && Date.now() < stop; i++) {
    if (i) await user.overtype(goodKey, "valid");
    out.errorMs.push(await user.overtype("0", "error"));
  }
};

// Opening once the browser has finished starting, as it has for a person who then picks a file.
export const rested = (workload) => async (user, out) => {
  await user.visit();
  await user.page.waitForTimeout(REST_MS);
  user.phase("open");
  out.openMs = await user.open(workload);
};

const leaves = (value, path = "") =>
  value && typeof value === "object" && Object.keys(value).length
    ? Object.entries(value).flatMap(([key, child]) => leaves(child, `${path}/${key}`))
    : [[path, JSON.stringify(value)]];

// The untimed run: what is downloaded, what one edit does to the document, and a screenshot.
export const inspect = (workload, screenshot) => async (user, out) => {
  const bodies = new Map();
  user.page.context().on(
    "response",
    (r) =>
      r.ok() &&
      !r.request().serviceWorker() &&
      r.url().startsWith("http") &&
      bodies.set(
        r.url(),
        r.body().catch(() => null),
      ),
  );
  await user.visit();
  user.phase("open");
  await user.open(workload);
  user.phase("edit");
  await user.focus(workload.errorField);
  await user.overtype("0", "error");
  if (screenshot) await user.page.screenshot({ path: screenshot });
  const edited = typeof workload.errorField.value === "number" ? 5 : "15w";
  await user.overtype(String(edited).at(-1), "valid");

  out.text = await user.text();
  const expected = YAML.parseDocument(workload.text);
  expected.setIn(workload.errorField.path, edited);
  const [want, got] = [expected.toJS(), YAML.parse(out.text)].map((data) => new Map(leaves(data)));
  out.added = [...got].filter(([path]) => !want.has(path));
  out.dropped = [...want].filter(([path]) => !got.has(path));
  out.changed = [...got].filter(([path, value]) => want.has(path) && want.get(path) !== value);
  out.orderKept =
    [...got.keys()].filter((path) => want.has(path)).join() === [...want.keys()].filter((path) => got.has(path)).join();
  out.identical =
    out.text ===
    workload.text.replace(
      `${workload.errorField.path.at(-1)}: ${workload.errorField.value}`,
      `${workload.errorField.path.at(-1)}: ${edited}`,
    );
  out.schemaErrors = schemaErrors(workload.schema, out.text).length;
  const comments = workload.text.match(/# .*/g);
  out.comments = `${comments.filter((c) => out.text.includes(c)).length}/${comments.length}`;

  if (!screenshot) return;
  user.phase("sizes");
  out.files = [];
  for (const [url, pending] of bodies) {
    const body = await pending;
    if (!body) throw new Error(`no body for ${url}`);
    out.files.push({
      name: new URL(url).pathname,
      raw: body.length,
      gzip: gzipSync(body, { level: 9 }).length,
      brotli: brotliCompressSync(body).length,
    });
  }
};
