// One run: a fresh Chromium process, one page, one time cap.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { trackWasmMemory } from "./wasm-memory.mjs";

export const executablePath =
  process.env.CHROMIUM ??
  process.env.PATH.split(delimiter)
    .map((dir) => join(dir, "chromium"))
    .find(existsSync);
const args = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--enable-blink-features=ForceEagerMeasureMemory",
];

// Runs in the page, before the page's own scripts. All clocks are the page's.
function install(adapter) {
  const frame = () => new Promise(requestAnimationFrame);
  // A message posted from an animation frame is handled after that frame's style, layout and paint.
  const afterPaint = () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(performance.now());
      port2.postMessage(0);
    });
  const paintedWhen = async (test) => {
    do await frame();
    while (!test());
    return afterPaint();
  };
  let field, pending;
  window.bench = {
    ready: paintedWhen(adapter.ready),
    text: adapter.text,
    async open({ schema, text, textField }) {
      const start = performance.now();
      await adapter.open(schema, text);
      return (await paintedWhen(() => adapter.field(textField))) - start;
    },
    focus(target) {
      field = adapter.field(target);
      if (adapter.focus) adapter.focus(field, target);
      else field.focus();
    },
    // Times the next key from its event to the first paint at which `until` holds.
    arm(until) {
      const test = { paint: () => true, error: () => adapter.error(field), valid: () => !adapter.error(field) }[until];
      if (until === "error" && test()) throw new Error("an error is showing before the bad key");
      pending = new Promise((resolve) =>
        addEventListener("keydown", (e) => paintedWhen(test).then((end) => resolve(end - e.timeStamp)), {
          capture: true,
          once: true,
        }),
      );
    },
    // Also waits out deferred work, so that it is not charged to the next key.
    async result() {
      const ms = await pending;
      await new Promise((resolve) => setTimeout(resolve, 50));
      await paintedWhen(() => true);
      return ms;
    },
  };
}

// `body` fills in `out`, so whatever was measured before a hang is kept.
export async function session(adapter, capMs, body) {
  const browser = await chromium.launch({ executablePath, args });
  const out = { chromium: browser.version(), status: "ok", pageErrors: [] };
  let timer,
    phase = "navigate";
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(0);
    page.on("pageerror", (e) => out.pageErrors.length < 3 && out.pageErrors.push(e.message));
    const functions = Object.entries(adapter)
      .filter(([, f]) => typeof f === "function")
      .map(([name, f]) => `${name}: ${f}`);
    await page.addInitScript(trackWasmMemory);
    await page.addInitScript(`(${install})({${functions}})`);
    const deadline = Date.now() + capMs;
    const user = {
      page,
      phase: (name) => {
        phase = name;
      },
      left: () => deadline - Date.now(),
      async visit() {
        await page.goto(adapter.url, { waitUntil: "commit" });
        return page.evaluate(() => bench.ready);
      },
      open: (workload) => page.evaluate((w) => bench.open(w), workload),
      async focus(target) {
        await page.evaluate((t) => bench.focus(t), target);
        await page.keyboard.press("End");
      },
      async press(key, until = "paint") {
        await page.evaluate((u) => bench.arm(u), until);
        await page.keyboard.press(key);
        return page.evaluate(() => bench.result());
      },
      async overtype(key, until) {
        await page.keyboard.press("Shift+ArrowLeft");
        await page.evaluate(() => bench.result());
        return user.press(key, until);
      },
      text: () => page.evaluate(() => bench.text()),
    };
    const cap = new Promise((resolve) => {
      timer = setTimeout(resolve, capMs, "cap");
    });
    if ((await Promise.race([body(user, out), cap])) === "cap") out.status = `cap in ${phase}`;
  } catch (e) {
    out.status = `failed in ${phase}: ${e.message.split("\n")[0]}`;
  }
  clearTimeout(timer);
  const result = structuredClone(out);
  await browser.close();
  return result;
}
