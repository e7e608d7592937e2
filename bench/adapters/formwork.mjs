// Only what docs/architecture.md says that scripts can rely on.
export default {
  url: "formwork/index.html",
  ready: () => document.querySelector("input[type=file]"),
  open: (schema, text) => {
    const files = new DataTransfer();
    files.items.add(new File([`# yaml-language-server: $schema=schema.json\n${text}`], "config.yaml"));
    files.items.add(new File([schema], "schema.json"));
    const input = document.querySelector("input[type=file]");
    input.files = files.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  },
  field: ({ path }) => document.querySelector(`[name="/${path.join("/")}"]`),
  error: (field) => field.getAttribute("aria-invalid") === "true",
  text: async () => {
    const { createObjectURL } = URL;
    let saved;
    URL.createObjectURL = (blob) => createObjectURL((saved = blob));
    [...document.querySelectorAll("button")].find((button) => button.textContent === "Download").click();
    URL.createObjectURL = createObjectURL;
    return (await saved.text()).replace(/^.*\n/, "");
  },
};
