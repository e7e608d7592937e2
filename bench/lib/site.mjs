// Builds the peers' production pages into dist/, adds Formwork's, and serves them on loopback.
import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";
import * as esbuild from "esbuild";
import { trackWasmMemory } from "./wasm-memory.mjs";

const pages = {
  rjsf: "rjsf.jsx",
  jsonforms: "jsonforms.jsx",
  "json-editor": "json-editor.js",
  "monaco-yaml": "monaco-yaml.js",
};
const types = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export async function build() {
  rmSync("dist", { recursive: true, force: true });
  await esbuild.build({
    entryPoints: {
      ...Object.fromEntries(Object.entries(pages).map(([name, file]) => [name, `./pages/${file}`])),
      "yaml.worker": "monaco-yaml/yaml.worker.js",
      "editor.worker": "monaco-editor/esm/vs/editor/editor.worker.js",
    },
    absWorkingDir: process.cwd(),
    outdir: "dist",
    bundle: true,
    minify: true,
    jsx: "automatic",
    logLevel: "error",
    external: ["./icons/*"], // named by JSON Forms' example.css, neither shipped nor used
    define: { "process.env.NODE_ENV": '"production"' },
    loader: Object.fromEntries([".ttf", ".woff", ".woff2", ".eot", ".svg"].map((ext) => [ext, "file"])),
  });
  cpSync(process.env.DIST ?? "../dist", "dist/formwork", { recursive: true });
  for (const name of Object.keys(pages)) {
    writeFileSync(
      `dist/${name}.html`,
      `<!doctype html><meta charset="utf-8"><title>${name}</title><link rel="icon" href="data:,">
<link rel="stylesheet" href="${name}.css"><script defer src="${name}.js"></script><div id="app"></div><pre id="preview"></pre>`,
    );
  }
}

export async function serve() {
  const names = readdirSync("dist", { recursive: true }).filter((file) => statSync(join("dist", file)).isFile());
  const hook = (file) => (/(worker|loader)\.js$/.test(file) ? `(${trackWasmMemory})();` : "");
  const body = (file) => gzipSync(Buffer.concat([Buffer.from(hook(file)), readFileSync(join("dist", file))]));
  const files = new Map(names.map((file) => [`/${file}`, body(file)]));
  const server = createServer((request, response) => {
    const path = request.url.split("?")[0].replace(/\/$/, "/index.html");
    if (!files.has(path)) return response.writeHead(404).end();
    response
      .writeHead(200, {
        "content-type": types[extname(path)] ?? "application/octet-stream",
        "content-encoding": "gzip",
        // measureUserAgentSpecificMemory needs a cross-origin isolated page.
        "cross-origin-opener-policy": "same-origin",
        "cross-origin-embedder-policy": "require-corp",
      })
      .end(files.get(path));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return { base: `http://127.0.0.1:${server.address().port}/`, close: () => server.close() };
}
