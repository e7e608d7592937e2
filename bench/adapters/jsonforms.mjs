export default {
  url: "jsonforms.html",
  ready: () => window.openDocument,
  open: (schema, text) => window.openDocument(schema, text),
  // Ids carry the property name but not the path; the first match is the one wanted here.
  field: ({ path, value }) =>
    [...document.querySelectorAll(`input[id^="#/properties/${path.at(-1)}"]`)].find(
      (input) => input.value === String(value),
    ),
  error: (field) => field.closest(".control").querySelector(".validation_error")?.textContent,
  text: () => document.getElementById("preview").textContent,
};
