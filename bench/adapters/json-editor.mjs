export default {
  url: "json-editor.html",
  ready: () => window.openDocument,
  open: (schema, text) => window.openDocument(schema, text),
  field: ({ path }) => document.querySelector(`input[name="root[${path.join("][")}]"]`),
  error: (field) => field.closest(".form-group.has-error")?.querySelector(".errormsg")?.textContent,
  text: () => document.getElementById("preview").textContent,
};
