// With LAG set to a seed, each scenario runs with some of what is asynchronous held back, as on a busy machine.
// A test that passes only because of who wins a race then fails.

import { createHash } from "node:crypto";

const PARTS = ["timer", "frame", "worker", "disk", "storage", "dialog", "network", "key", "click"];
const STEPS_MS = [0, 0, 60, 300];

/** The delay of each part in ms, or undefined for none at all. */
export function lagOf(scenario) {
  if (!process.env.LAG) return undefined;
  const bytes = createHash("sha256").update(`${process.env.LAG} ${scenario}`).digest();
  return Object.fromEntries(PARTS.map((part, index) => [part, STEPS_MS[bytes[index] % STEPS_MS.length]]));
}

/** Runs in the page. Each part's delay is constant, so its events keep their order. */
export function holdBack(lag) {
  const { setTimeout: wait, requestAnimationFrame: frame } = window;
  const sleep = (ms) => new Promise((resolve) => wait(resolve, ms));
  const wrap = (owner, name, ms, wrapper) => ms > 0 && (owner[name] = wrapper(owner[name]));
  const lateCall = (ms) => (original) =>
    async function (...values) {
      await sleep(ms);
      return original.apply(this, values);
    };
  const lateEvent = (late, ms) => (original) =>
    function (type, listener, ...options) {
      const held = (event) => wait(() => listener(event), ms);
      return original.call(this, type, type === late ? held : listener, ...options);
    };
  wrap(window, "setTimeout", lag.timer, () => (run, ms) => wait(run, (ms ?? 0) + lag.timer));
  wrap(window, "requestAnimationFrame", lag.frame, () => (run) => frame(() => wait(() => frame(run), lag.frame)));
  wrap(Worker.prototype, "postMessage", lag.worker, lateCall(lag.worker));
  wrap(Blob.prototype, "arrayBuffer", lag.disk, lateCall(lag.disk));
  wrap(FileSystemFileHandle.prototype, "createWritable", lag.disk, lateCall(lag.disk));
  wrap(IDBTransaction.prototype, "addEventListener", lag.storage, lateEvent("complete", lag.storage));
  wrap(IDBOpenDBRequest.prototype, "addEventListener", lag.storage, lateEvent("success", lag.storage));
  wrap(HTMLDialogElement.prototype, "addEventListener", lag.dialog, lateEvent("close", lag.dialog));
}

/** Keys come apart, and the mouse button stays down, so that the page can move in between. */
export function slowHands(page, lag) {
  const type = page.keyboard.type.bind(page.keyboard);
  page.keyboard.type = (text) => type(text, { delay: lag.key / 2 });
  const locator = Object.getPrototypeOf(page.locator("body"));
  locator.quickClick ??= locator.click;
  locator.click = function (options) {
    return this.quickClick({ delay: lag.click / 2, ...options });
  };
}
