// After a crash nothing in the page can be trusted to run, so this screen is made without it.

import { download } from "./disk.ts";

function element<Tag extends keyof HTMLElementTagNameMap>(parent: Element, tag: Tag, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
}

function show(files: string[]): void {
  const screen = Object.assign(document.createElement("main"), { className: "welcome rescue" });
  element(screen, "h1", "Formwork has crashed").tabIndex = -1;
  element(screen, "p", "Your text is safe. Download what you need, and then reload the page.").className = "lead";
  for (let index = 0; index < files.length; index += 2) {
    const [name = "", text = ""] = files.slice(index, index + 2);
    const button = Object.assign(element(screen, "button", `Download ${name}`), { className: "button" });
    button.addEventListener("click", () => download(name.split("/").at(-1) ?? name, text));
  }
  const reload = Object.assign(element(screen, "button", "Reload"), { className: "button primary" });
  reload.addEventListener("click", () => location.reload());
  document.body.replaceChildren(screen);
  screen.querySelector("h1")?.focus();
}

/** `files` gives each file as its name and its text. */
export function rescueOnCrash(files: () => string[]): void {
  let hasCrashed = false;
  const hear = (error: unknown) => {
    // An exception that passes through WebAssembly leaves it halfway through whatever it was doing.
    const isCrash = error instanceof WebAssembly.RuntimeError || /wasm/.test(String((error as Error)?.stack));
    if (isCrash && !hasCrashed) {
      hasCrashed = true;
      show(files());
    }
  };
  addEventListener("error", ({ error }) => hear(error));
  addEventListener("unhandledrejection", ({ reason }) => hear(reason));
}
