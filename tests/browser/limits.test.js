import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { parse } from "yaml";
import { trackWasmMemory, wasmBytes } from "../../bench/lib/wasm-memory.mjs";
import { eventually, scenarios } from "./support/site.js";

const scenario = scenarios();
/** docs/performance.md has the figure. */
const FIRST_PAINT_BYTES = 690_000;

const needed = [];
scenario(
  "a form paints from the page's own few files, within the size budget",
  async (user) => {
    await user.open({ "a.yaml": "size: 1\n", "s.json": { type: "object", properties: { size: { type: "integer" } } } });
    assert.equal(await user.field("/size").inputValue(), "1");
    const bytes = needed.reduce((sum, body) => sum + gzipSync(body, { level: 9 }).length, 0);
    assert.ok(bytes > 100_000 && bytes <= FIRST_PAINT_BYTES, `${bytes} bytes`);
  },
  {
    // Whatever else is asked for never arrives.
    prepare: (page) =>
      page.context().route(/./, async (route) => {
        if (route.request().url().endsWith("woff2")) return route.fulfill({ status: 204 });
        if (/checker|codemirror|kubernetes|offline/.test(route.request().url())) return;
        const response = await route.fetch();
        needed.push(await response.body());
        await route.fulfill({ response });
      }),
  },
);

scenario("input past a limit is refused by the limit's name", async (user) => {
  await user.open({ "big.yaml": `a: ${"x".repeat(16 << 20)}` });
  await user.page.getByText(/larger than 16 MiB/).waitFor();
  const bomb = Array.from(
    { length: 12 },
    (_, level) => `a${level}: &a${level} [${level ? `*a${level - 1}, `.repeat(9) : ""}1]`,
  );
  for (const [text, limit] of [
    [`${"[".repeat(201)}${"]".repeat(201)}`, /200 levels/],
    [bomb.join("\n"), /more than 1000000 values/],
  ]) {
    await user.open({ "a.yaml": text });
    await eventually(async () => assert.match((await user.problems()).join(), limit));
  }
});

scenario("a runaway pattern, CEL rule or cycle of references leaves the page editable", async (user) => {
  const rule = "self.all(a, self.all(b, self.all(c, self.all(d, a + b + c + d >= 0))))";
  const properties = {
    text: { type: "string", pattern: "^(a+)+\\1$" },
    list: { type: "array", items: { type: "integer" }, "x-kubernetes-validations": [{ rule }] },
    loop: { $ref: "#/$defs/loop" },
    wide: { $ref: "#/$defs/wide" },
  };
  const $defs = {
    loop: { allOf: [{ $ref: "#/$defs/loop" }] },
    wide: { oneOf: Array.from({ length: 100 }, () => ({ $ref: "#/$defs/wide" })) },
  };
  const text = `name: a\ntext: ${"a".repeat(60)}b\nlist: [${"1, ".repeat(300)}]\nloop: {a: 1}\nwide: {a: 1}\n`;
  await user.open({ "a.yaml": text, "s.json": { type: "object", properties, $defs } });
  await user.set("/name", "still");
  assert.equal(await user.text(), text.replace("name: a", "name: still"));
});

/** Runs in the page. Types, adds, moves, removes and undoes, and keeps the document's size in bounds. */
async function editAtRandom([seed, count]) {
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const any = (selector) => {
    const all = document.querySelectorAll(`.form ${selector}`);
    return all[random(all.length || 1)];
  };
  const settle = () => scheduler.postTask(() => {}, { priority: "user-visible" });
  for (let done = 0; done < count; done++) {
    const [choice, isLong] = [random(10), document.querySelectorAll(".form [name]").length > 60];
    if (choice < 6) {
      const input = any("input[type=text][name]:read-write");
      input.focus();
      input.value = ["web", "80", "a: b", "é 😀", "no", "#x"][random(6)] + (random(2) ? done : "");
      input.dispatchEvent(new Event("input", { bubbles: true }));
    } else if (choice === 6) {
      any(".up:enabled")?.click();
    } else if (choice === 7) {
      document.querySelector(".undo").click();
    } else {
      any(":is(.card > header, .table-actions) > .more")?.click();
      await settle();
      const buttons = [...document.querySelectorAll(".popup button")];
      (
        buttons.find((button) => button.textContent === (isLong ? "Remove" : "Duplicate")) ??
        document.querySelector(".backdrop")
      )?.click();
    }
    await settle();
  }
  document.activeElement.blur();
}

scenario(
  "five thousand random edits leave memory level and the form in step with the text",
  async (user) => {
    await user.start("Deploy", "Web app with an Ingress");
    await user.problems();
    const footprint = async () => {
      const cdp = await user.page.context().newCDPSession(user.page);
      await cdp.send("HeapProfiler.collectGarbage");
      return [
        await wasmBytes(user.page),
        (await cdp.send("Runtime.getHeapUsage")).usedSize,
        (await cdp.send("Memory.getDOMCounters")).nodes,
      ];
    };
    const footprints = [];
    for (const [seed, count] of [
      [1, 2000],
      [2, 3000],
    ]) {
      await user.page.evaluate(editAtRandom, [seed, count]);
      const value = parse(await user.text(), { version: "1.1" });
      const inputs = user.page.locator(".form .box:not(.unset) > input[name]");
      const shown = await inputs.evaluateAll((all) => all.map(({ name, value: text }) => [name, text]));
      const written = (pointer) =>
        String(
          pointer
            .split("/")
            .slice(1)
            .reduce((inner, key) => inner[key], value),
        );
      assert.deepEqual(
        shown,
        shown.map(([pointer]) => [pointer, written(pointer)]),
      );
      assert.ok(shown.length > 10);
      footprints.push(await footprint());
    }
    // WebAssembly's memory grows in steps of over a megabyte, and timing decides when.
    const allowed = [4e6, 1e6, 1000];
    assert.ok(
      footprints[1].every((later, index) => later - footprints[0][index] < allowed[index]),
      JSON.stringify(footprints),
    );
  },
  { prepare: (page) => page.addInitScript(trackWasmMemory) },
);
