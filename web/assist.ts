// Completion and help on hover. Rust knows the schema, and is asked for both.

import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { Prec, type Extension } from "@codemirror/state";
import { hoverTooltip, keymap, type EditorView, type Tooltip } from "@codemirror/view";
import { offsetOf, positionOf } from "./positions.ts";
import type { Ask, Completions, Help } from "./protocol.ts";

export function assist(ask: Ask): Extension {
  function complete(context: CompletionContext): CompletionResult | null {
    // Unasked, a list would catch the Enter that ends a line.
    if (!context.explicit && !context.matchBefore(/\w$|: $/)) return null;
    const { doc } = context.state;
    const found = ask({ event: "complete", at: positionOf(doc, context.pos) }) as Completions | null;
    if (!found) return null;
    const options = found.items.map(({ label, text, detail, help }) => ({
      label,
      apply: text,
      detail,
      info: help || undefined,
      boost: detail === "required" ? 1 : 0,
    }));
    const from = offsetOf(doc, found.range.start);
    const typed = doc.sliceString(from, context.pos);
    return options.some(({ apply }) => apply === typed) ? null : { from, options };
  }

  function hover({ state }: EditorView, pos: number): Tooltip | null {
    const help = ask({ event: "hover", at: positionOf(state.doc, pos) }) as Help | null;
    if (!help) return null;
    const dom = document.createElement("div");
    dom.className = "hover-help";
    dom.appendChild(document.createElement("b")).textContent = help.title;
    dom.appendChild(document.createElement("p")).textContent = help.text;
    const [from, end] = [offsetOf(state.doc, help.range.start), offsetOf(state.doc, help.range.end)];
    return { pos: from, end, create: () => ({ dom }) };
  }

  return [
    autocompletion({ override: [complete], icons: false }),
    Prec.high(keymap.of([{ key: "Tab", run: acceptCompletion }])),
    hoverTooltip(hover),
  ];
}
