import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { needsShared, scenarios, shared } from "./support/site.js";

const scenario = scenarios();

for (const kind of ["network", "elasticsearch"]) {
  scenario(
    `real ${kind} files download unchanged, and one edit changes one line`,
    async (user) => {
      const folder = join(shared, "corpus/kinds", kind);
      const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".yaml"));
      assert.ok(files.length >= 12);
      for (const file of files) {
        const [name, bytes] = [basename(file), readFileSync(join(folder, file))];
        await user.open({ [name]: bytes });
        await user.page.locator(".files .current", { hasText: name }).waitFor();
        assert.deepEqual(await user.download(), { name, bytes });

        await user.set("/metadata/name", "renamed");
        const [before, after] = [bytes.toString().split("\n"), (await user.text()).split("\n")];
        assert.equal(after.length, before.length, name);
        assert.deepEqual(
          after.filter((line, index) => line !== before[index]),
          ["  name: renamed"],
          name,
        );
        await user.button(`Close ${name}`).click();
      }
    },
    needsShared,
  );
}
