// All editor features, but no language other than YAML.
import * as monaco from "monaco-editor/esm/vs/editor/edcore.main.js";
import "monaco-editor/esm/vs/basic-languages/yaml/yaml.contribution.js";
import { configureMonacoYaml } from "monaco-yaml";
import "./shell.css";

window.MonacoEnvironment = {
  getWorker: (_, label) => new Worker(label === "yaml" ? "yaml.worker.js" : "editor.worker.js"),
};
const app = document.getElementById("app");
app.className = "text";

window.openDocument = (schema, text) => {
  configureMonacoYaml(monaco, {
    enableSchemaRequest: false,
    schemas: [{ uri: "file:///schema.json", fileMatch: ["*"], schema: JSON.parse(schema) }],
  });
  const model = monaco.editor.createModel(text, "yaml", monaco.Uri.parse("file:///config.yaml"));
  window.editor = monaco.editor.create(app, { model, automaticLayout: true });
};
