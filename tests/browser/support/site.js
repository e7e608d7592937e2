// Serves dist/ from a sub-path with a plain static server, and drives it as a person would.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { holdBack, lagOf, slowHands } from "./lag.js";

export const root = fileURLToPath(new URL("../../..", import.meta.url));
export const shared = join(root, "../shared");
export const needsShared = { skip: !existsSync(shared) && "needs ../shared" };

const BASE = "/some/folder/";
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};

/** `state.dist` is what is served, `state.isDown` drops every connection, and `state.lag` delays every answer. */
export async function serve() {
  const state = { dist: process.env.DIST ?? join(root, "dist"), isDown: false, lag: 0 };
  const server = createServer(async (request, response) => {
    await sleep(state.lag);
    if (state.isDown) return request.socket.destroy();
    const path = new URL(request.url, "http://site").pathname;
    const file = join(state.dist, path.slice(BASE.length) || "index.html");
    if (!path.startsWith(BASE) || !existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" });
    response.end(readFileSync(file));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return { state, url: `http://127.0.0.1:${server.address().port}${BASE}`, close: () => server.close() };
}

export async function launch() {
  const server = await serve();
  let browser;
  return {
    async visit({ prepare, lag, ...options } = {}) {
      if (!browser?.isConnected()) browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
      const permissions = ["clipboard-read", "clipboard-write"];
      const viewport = { width: 1440, height: 900 };
      // A service worker's requests would pass by the routes that some tests set.
      const context = await browser.newContext({ viewport, permissions, serviceWorkers: "block", ...options });
      context.setDefaultTimeout(30_000);
      server.state.lag = lag?.network ?? 0;
      if (lag) await context.addInitScript(holdBack, lag);
      const user = new User(await context.newPage(), server);
      if (lag) slowHands(user.page, lag);
      await prepare?.(user.page);
      return user.arrive();
    },
    async close() {
      await browser?.close();
      server.close();
    },
  };
}

/** Gives a `test` whose body gets a user. It fails if the page logs an error or calls another origin. */
export function scenarios() {
  let site;
  after(async () => (await site)?.close());
  return (name, body, { skip, ...options } = {}) =>
    test(name, { skip }, async (context) => {
      const lag = lagOf(name);
      if (lag) context.diagnostic(JSON.stringify(lag));
      const user = await (await (site ??= launch())).visit({ lag, ...options });
      try {
        await body(user);
        assert.deepEqual(user.faults, []);
      } finally {
        // A route that is still fetching would throw once the context is gone.
        const own = user.page.context();
        await own.unrouteAll({ behavior: "ignoreErrors" });
        // Chromium can crash as it clears up, which says nothing of the page. The next scenario starts another.
        await own.close().catch(() => own.browser().close());
      }
    });
}

/** Retries until the assertions hold, for what the page does a moment after an action. */
export async function eventually(check) {
  for (const deadline = Date.now() + 30_000; ;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(25);
    }
  }
}

class User {
  faults = [];

  constructor(page, server) {
    Object.assign(this, { page, server });
    const { url } = server;
    page.on("console", (message) => message.type() === "error" && this.faults.push(message.text()));
    page.on("pageerror", (error) => this.faults.push(String(error)));
    page.context().on("request", (request) => {
      if (
        !request
          .url()
          .replace(/^blob:/, "")
          .startsWith(new URL(url).origin)
      )
        this.faults.push(request.url());
    });
  }

  async arrive(url = this.server.url) {
    await this.page.goto(url);
    await this.page.locator(".welcome, .workbench:visible").waitFor();
    return this;
  }

  /** The same person in another tab. */
  async newTab(url) {
    const user = new User(await this.page.context().newPage(), this.server);
    user.faults = this.faults;
    return user.arrive(url);
  }

  /** Runs a command from the menu. */
  async command(name) {
    await this.button("More").click();
    await this.button(name, this.page.getByRole("dialog")).click();
  }

  async files() {
    return this.page.locator(".files .name").allTextContents();
  }

  /** All that any page of this origin could read from IndexedDB and localStorage. */
  async stored() {
    return this.page.evaluate(async () => {
      const read = async ({ name }) => {
        const done = (request) =>
          new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
        const database = await done(indexedDB.open(name));
        const all = [...database.objectStoreNames].map((store) =>
          done(database.transaction(store).objectStore(store).getAll()),
        );
        const rows = await Promise.all(all);
        database.close();
        return [name, rows];
      };
      return JSON.stringify([await Promise.all((await indexedDB.databases()).map(read)), { ...localStorage }]);
    });
  }

  button(name, within = this.page) {
    return within.getByRole("button", { name, exact: true });
  }

  field(pointer) {
    return this.page.locator(`[name=${JSON.stringify(pointer)}]`);
  }

  row(pointer) {
    return this.page.locator(`[data-pointer=${JSON.stringify(pointer)}]`);
  }

  async start(kind, starter) {
    await this.button(starter, this.page.getByRole("region", { name: kind })).click();
    await this.page.locator(".form [name]").first().waitFor();
  }

  /** Files by name; a value that is neither text nor bytes is written as JSON. */
  async open(files) {
    const bytes = (content) => Buffer.from(content.constructor === Object ? JSON.stringify(content) : content);
    const given = Object.entries(files).map(([name, content]) => ({ name, mimeType: "", buffer: bytes(content) }));
    await this.page.locator("input[type=file]").setInputFiles(given);
    await this.page.locator(".workbench:visible, .toast").first().waitFor();
    await this.page.locator(".progress").waitFor({ state: "detached" });
  }

  /** Replaces a field's text key by key, or picks one of its choices. */
  async set(pointer, value) {
    const field = this.field(pointer).first();
    const control = await field.evaluate((element) => element.type);
    if (control === "radio")
      return this.field(pointer)
        .and(this.page.locator(`[value="${value}"]`))
        .check();
    if (control === "select-one") return field.selectOption(String(value));
    await field.click();
    await this.page.keyboard.press("ControlOrMeta+a");
    await (value === "" ? this.page.keyboard.press("Delete") : this.page.keyboard.type(String(value)));
  }

  /** Types in the focused control, and then in the next. */
  async typeAcross(first, second) {
    await this.page.keyboard.type(first);
    await this.page.keyboard.press("Tab");
    await this.page.keyboard.type(second);
  }

  /** Presses one of the "+" links at the end of a group. */
  async add(pointer, name) {
    const footer = this.row(pointer).locator(":scope > .inside > .footer, :scope > .table-below > .inside > .footer");
    await this.button(`Add ${name}`, footer).click();
  }

  async addField(pointer, search) {
    await this.add(pointer, "field…");
    await this.page.keyboard.type(search);
    await this.page.keyboard.press("Enter");
  }

  async act(pointer, action) {
    await this.row(pointer).locator(".more").first().click();
    await this.button(action, this.page.getByRole("dialog")).click();
  }

  async download(action = () => this.button("Download").click()) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  async text() {
    return (await this.download()).bytes.toString();
  }

  /** The messages of the finished check. */
  async problems() {
    await this.page.locator('.problems[aria-busy="false"]').waitFor({ state: "attached" });
    return this.page.locator(".problems .message").allTextContents();
  }

  async focused() {
    return this.page.evaluate(() => document.activeElement.name || document.activeElement.ariaLabel);
  }

  /** Rests the pointer on a key in the text pane until its help shows. A redraw of the pane cancels a rest. */
  async helpOf(key) {
    return eventually(async () => {
      await this.page.mouse.move(0, 0);
      await this.page.locator(".yaml-key", { hasText: key }).hover();
      return this.page.locator(".hover-help").textContent({ timeout: 2000 });
    });
  }

  /** Puts the caret at the end of the text pane's line that has this text. */
  async clickLine(text) {
    await this.page.locator(".cm-line", { hasText: text }).first().click();
    await this.page.keyboard.press("End");
  }
}
