// Highlighting, search and keys. Colours come from style/editor.css.

import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import { indentService } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { highlighting } from "./highlight.ts";

/** A new line goes under the key above it, or inside that key if it has no value yet. */
const indentation = indentService.of((context, position) => {
  if (context.simulatedBreak !== position) return undefined;
  const { text } = context.lineAt(position, -1);
  const [, start, ending] = /^( *(?:- +)*)[^#\s][^#]*?:( +[|>][-+]?| +\S.*)? *$/.exec(text) ?? [];
  return start === undefined ? undefined : start.length + (!ending || /^ +[|>]/.test(ending) ? context.unit : 0);
});

export const features: Extension = [
  lineNumbers(),
  highlightSpecialChars(),
  indentation,
  highlighting,
  EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
  search({ top: true }),
  keymap.of([...searchKeymap, ...defaultKeymap, indentWithTab]),
  // A pasted byte-order mark would be text here and none in Rust.
  EditorView.clipboardInputFilter.of((text) => text.replace(/^\uFEFF/, "")),
  EditorView.contentAttributes.of({ "aria-label": "YAML text. Press Escape and then Tab to leave.", tabindex: "0" }),
];
