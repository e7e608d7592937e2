// All that Rust imports. What is large loads apart, so that it does not delay the first form.

import type { Editor, Listener } from "./protocol.ts";

export * from "./disk.ts";
export * from "./links.ts";
export * from "./rescue.ts";
export * from "./site.ts";
export * from "./store.ts";

export async function createEditor(parent: HTMLElement, listener: Listener): Promise<Editor> {
  const { mount } = await import("./codemirror.ts");
  return mount(parent, listener);
}
