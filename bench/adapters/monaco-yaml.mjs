export default {
  url: "monaco-yaml.html",
  ready: () => window.openDocument,
  open: (schema, text) => window.openDocument(schema, text),
  field: () => document.querySelector(".view-line") && document.querySelector("textarea.inputarea"),
  focus: (_, { line }) => {
    window.editor.setPosition({ lineNumber: line, column: 1 });
    window.editor.focus();
  },
  error: () => document.querySelector(".squiggly-error, .squiggly-warning"),
  text: () => window.editor.getValue(),
};
