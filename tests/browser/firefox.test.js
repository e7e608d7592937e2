// The main flow in Firefox, through WebDriver, since Playwright drives only a patched Firefox.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, serve } from "./support/site.js";

const WEB = "\uFEFFname: web # the shop\r\nimage: web:1\r\n";

test(
  "open, make and mend an error, reload and download",
  { skip: !process.env.FIREFOX && "needs Firefox" },
  async (context) => {
    const [site, folder] = [await serve(), mkdtempSync(join(tmpdir(), "formwork-"))];
    const driver = spawn("geckodriver", ["--port=0", "--websocket-port=0"], { stdio: ["ignore", "pipe", "ignore"] });
    let base = `http://${/127\.0\.0\.1:\d+/.exec(await once(driver.stdout, "data"))[0]}/session`;
    driver.stdout.resume();
    const call = async (path, body, method = "POST") => {
      const { value } = await (
        await fetch(base + path, {
          method,
          headers: { "content-type": "application/json" },
          body: body && JSON.stringify(body),
        })
      ).json();
      assert.ok(!value?.error, value?.message);
      return value;
    };
    context.after(() => call("", undefined, "DELETE").finally(() => (driver.kill(), site.close())));
    const prefs = { "browser.download.folderList": 2, "browser.download.dir": folder };
    const options = { args: ["-headless", "--width=1440", "--height=900"], prefs };
    base += `/${(await call("", { capabilities: { alwaysMatch: { timeouts: { implicit: 20_000 }, "moz:firefoxOptions": options } } })).sessionId}`;
    const find = async (value, using = "css selector") =>
      `/element/${Object.values(await call("/element", { using, value }))[0]}`;
    const type = async (selector, text) => call(`${await find(selector)}/value`, { text });

    const original = join(mkdtempSync(join(tmpdir(), "formwork-")), "web.yaml");
    writeFileSync(original, WEB);
    await call("/url", { url: site.url });
    await type("input[type=file]", original);
    await type('[name="/name"]', "X");
    const BACKSPACE = "\uE003";
    await type('[name="/name"][aria-invalid="true"]', `${BACKSPACE}-2`);
    await find('.problems[aria-busy="false"] .valid');
    await find('//*[contains(@class, "cm-line")][contains(., "web-2")]', "xpath");
    await call("/refresh", {});
    await find('[name="/name"]');
    await call(`${await find('//button[.="Download"]', "xpath")}/click`, {});
    await eventually(() =>
      assert.equal(readFileSync(join(folder, "web.yaml"), "utf8"), WEB.replace("web #", "web-2 #")),
    );
  },
);
