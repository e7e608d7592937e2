// Prints the site's copy of Kubernetes' definitions, with help from the k8s-openapi crate's doc comments.
// Standard input is the output of `cargo metadata`, which says where that crate is.

import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

interface Described {
  description?: string;
}

interface Definition extends Described {
  "x-source"?: string;
  properties?: Record<string, Described>;
}

/** The form shows no more than this, so no more is shipped. */
const HELP_LENGTH = 240;

const { packages } = JSON.parse(readFileSync(0, "utf8")) as { packages: { name: string; manifest_path: string }[] };
const crate = packages.find(({ name }) => name === "k8s-openapi");
if (!crate) throw new Error("k8s-openapi is not among the dependencies");
const sources = join(dirname(crate.manifest_path), "src/v1_34");

const snake = (name: string) =>
  name
    .replace(/([A-Z]+)([A-Z][a-z])/g, "$1_$2")
    .replace(/([a-z0-9])([A-Z])/g, "$1_$2")
    .toLowerCase();
const plain = (name: string) => name.replace(/[^a-z0-9]/gi, "").toLowerCase();

function help(comment: string): string {
  const text = (comment.trim().split("\n")[0] ?? "")
    .replace(/^\/\/\/ ?/, "")
    .replace(/\\([<>[\]])/g, "$1")
    .replace(/\s*More info: \S+/g, "");
  const sentences = text.slice(0, HELP_LENGTH).lastIndexOf(". ");
  return text.length > HELP_LENGTH && sentences > 0 ? text.slice(0, sentences + 1) : text;
}

function describe(definition: Definition): boolean {
  const parts = (definition["x-source"] ?? "").replaceAll("-", "_").split(".").slice(2);
  delete definition["x-source"];
  const file = join(sources, ...parts.slice(0, -1), `${snake(parts.at(-1) ?? "")}.rs`);
  if (!existsSync(file)) return false;
  const source = readFileSync(file, "utf8");
  const fields = source.matchAll(/((?:^ +\/\/\/.*\n)+) +pub (\w+):/gm);
  const comments = new Map(Array.from(fields, ([, comment = "", name = ""]) => [plain(name), comment]));
  for (const [key, property] of Object.entries(definition.properties ?? {})) {
    const comment = comments.get(plain(key));
    if (comment) property.description = help(comment);
  }
  const own = /^\/\/\/.*$/m.exec(source)?.[0];
  if (own && definition.properties) definition.description = help(own);
  return true;
}

const schemas = JSON.parse(readFileSync("schemas/kubernetes/definitions.json", "utf8")) as {
  $defs: Record<string, Definition>;
};
const undescribed = Object.entries(schemas.$defs).filter(([, definition]) => !describe(definition));
if (undescribed.length > 0) throw new Error(`no help for ${undescribed.map(([name]) => name).join(", ")}`);
process.stdout.write(JSON.stringify(schemas));
