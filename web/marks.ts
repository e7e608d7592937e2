// Whole-line marks: the line of the form's active field, and lines with problems.

import { forEachDiagnostic, setDiagnosticsEffect } from "@codemirror/lint";
import { StateEffect, StateField, type Range } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin, type DecorationSet, type ViewUpdate } from "@codemirror/view";

const setMarkedLine = StateEffect.define<number | null>();
const marked = Decoration.line({ class: "line-marked" });

export const markedLine = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, transaction) {
    const start = transaction.effects.find((effect) => effect.is(setMarkedLine))?.value;
    if (start === undefined) return marks.map(transaction.changes);
    return start === null ? Decoration.none : Decoration.set(marked.range(start));
  },
  provide: (field) => EditorView.decorations.from(field),
});

export function markLine(view: EditorView, offset: number | null): void {
  const start = offset === null ? null : view.state.doc.lineAt(offset).from;
  const now = view.state.field(markedLine).iter();
  if (start === (now.value ? now.from : null)) return;
  // While the caret is here, the form follows it, and the text must stay where it is.
  const scroll = start === null || view.hasFocus ? [] : [EditorView.scrollIntoView(start, { yMargin: 120 })];
  view.dispatch({ effects: [setMarkedLine.of(start), ...scroll] });
}

export const problemLines = ViewPlugin.define(
  () => ({
    decorations: Decoration.none,
    update({ transactions, changes, state }: ViewUpdate) {
      const isNew = transactions.some(({ effects }) => effects.some((effect) => effect.is(setDiagnosticsEffect)));
      const lines: Range<Decoration>[] = [];
      if (isNew) {
        forEachDiagnostic(state, ({ severity }, from) => {
          lines.push(Decoration.line({ class: `line-${severity}` }).range(state.doc.lineAt(from).from));
        });
      }
      this.decorations = isNew ? Decoration.set(lines, true) : this.decorations.map(changes);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);
