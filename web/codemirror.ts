// CodeMirror as a view of text that Rust owns. It has no history of its own.

import { Annotation, EditorState } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { assist } from "./assist.ts";
import { features } from "./features.ts";
import { markLine, markedLine, problemLines } from "./marks.ts";
import { offsetOf, positionOf } from "./positions.ts";
import type { Change, Command, Editor, EditorEvent, Listener, Position, Problem } from "./protocol.ts";

/** A pause this long ends a step in the undo history. */
const PAUSE_MS = 700;

const fromRust = Annotation.define<true>();

export function mount(parent: HTMLElement, listener: Listener): Editor {
  const tell = (event: EditorEvent): unknown => JSON.parse(listener(JSON.stringify(event)));
  let lastKey = -Infinity;

  function report({ transactions, changes, startState, state, docChanged, selectionSet }: ViewUpdate): void {
    if (transactions.some((transaction) => transaction.annotation(fromRust))) return;
    if (docChanged) {
      const typed: Change[] = [];
      changes.iterChanges((from, to, _from, _to, text) => {
        const range = { start: positionOf(startState.doc, from), end: positionOf(startState.doc, to) };
        typed.unshift({ range, text: text.toString().toWellFormed() });
      });
      const isKey = transactions.every((one) => one.isUserEvent("input.type") || one.isUserEvent("delete"));
      tell({ event: "typed", changes: typed, continues: isKey && performance.now() - lastKey < PAUSE_MS });
      lastKey = isKey ? performance.now() : -Infinity;
    } else if (selectionSet) {
      lastKey = -Infinity;
    }
    if (docChanged || selectionSet) tell({ event: "caret", at: positionOf(state.doc, state.selection.main.head) });
  }

  const extensions = [features, assist(tell), markedLine, problemLines, EditorView.updateListener.of(report)];
  const view = new EditorView({ parent, extensions });
  const offset = (position: Position) => offsetOf(view.state.doc, position);
  const annotations = fromRust.of(true);

  function diagnostic({ range, severity, message, fix }: Problem, problem: number): Diagnostic {
    return {
      from: offset(range.start),
      to: offset(range.end),
      severity: severity === "note" ? "info" : severity,
      message,
      actions: fix === null ? [] : [{ name: fix, apply: () => void tell({ event: "fix", problem }) }],
    };
  }

  function run(command: Command): void {
    switch (command.do) {
      case "reset":
        view.setState(EditorState.create({ doc: command.text, extensions }));
        return view.dispatch({ effects: EditorView.scrollIntoView(0, { yMargin: 120 }), annotations });
      case "change": {
        const changes = { from: offset(command.range.start), to: offset(command.range.end), insert: command.text };
        return view.dispatch({ changes, annotations });
      }
      case "mark":
        return markLine(view, command.at && offset(command.at));
      case "caret":
        view.dispatch({ selection: { anchor: offset(command.at) }, scrollIntoView: true, annotations });
        if (command.focus) view.focus();
        return;
      case "problems":
        return view.dispatch(setDiagnostics(view.state, command.problems.map(diagnostic)));
    }
  }

  return { run: (command) => run(JSON.parse(command) as Command) };
}
