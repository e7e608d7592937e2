// The facade that Rust imports. CodeMirror loads apart, so that it does not delay the first form.

import type { Editor, Listener } from "./protocol.ts";

export async function createEditor(parent: HTMLElement, listener: Listener): Promise<Editor> {
  const { mount } = await import("./codemirror.ts");
  return mount(parent, listener);
}
