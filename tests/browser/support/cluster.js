// Verdicts from a real API server, through ../shared/oracle.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { shared } from "./site.js";

export const needsCluster = { skip: !process.env.FORMWORK_CLUSTER && "needs ../shared and kube-apiserver" };

export function verdicts(texts, crds) {
  const folder = mkdtempSync(join(tmpdir(), "formwork-"));
  try {
    const files = texts.map((text, index) => {
      writeFileSync(join(folder, `${index}.yaml`), text);
      return join(folder, `${index}.yaml`);
    });
    const options = crds.flatMap((crd) => ["--crd", join(shared, "corpus/crds", crd)]);
    const output = execFileSync("python3", [join(shared, "oracle/cluster.py"), ...options, ...files]);
    return output
      .toString()
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
