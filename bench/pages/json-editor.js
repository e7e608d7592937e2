import "bootstrap/dist/css/bootstrap.css";
import { JSONEditor } from "@json-editor/json-editor";
import { parse } from "yaml";
import { preview } from "./preview.js";

const app = document.getElementById("app");

// json-editor commits a field on blur or Enter only; this makes it live, like the others.
app.addEventListener("input", (e) => e.target.dispatchEvent(new Event("change")));

window.openDocument = async (schema, text) => {
  const editor = new JSONEditor(app, {
    schema: JSON.parse(schema),
    startval: parse(text),
    theme: "bootstrap3",
    iconlib: "bootstrap3",
    show_errors: "always",
    display_required_only: true, // builds editors only for required and present properties
  });
  await editor.promise;
  preview(editor.getValue());
  editor.on("change", () => preview(editor.getValue()));
};
