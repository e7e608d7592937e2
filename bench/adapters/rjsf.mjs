export default {
  url: "rjsf.html",
  ready: () => window.openDocument,
  open: (schema, text) => window.openDocument(schema, text),
  field: ({ path }) => document.getElementById(`root_${path.join("_")}`),
  error: (field) => document.getElementById(`${field.id}__error`)?.textContent,
  text: () => document.getElementById("preview").textContent,
};
