// What crosses to and from src/browser/editor.rs, as JSON.

/** Both count from 0. */
export interface Position {
  line: number;
  utf16: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface Change {
  range: Range;
  text: string;
}

export interface Problem {
  range: Range;
  severity: "error" | "warning" | "note";
  message: string;
  fix: string | null;
}

export type Command =
  | { do: "reset"; text: string }
  | ({ do: "change" } & Change)
  | { do: "mark"; at: Position | null }
  | { do: "caret"; at: Position; focus: boolean }
  | { do: "problems"; problems: Problem[] };

export type EditorEvent =
  | { event: "typed"; changes: Change[]; continues: boolean }
  | { event: "caret" | "complete" | "hover"; at: Position }
  | { event: "fix"; problem: number };

export interface Completions {
  range: Range;
  items: { label: string; text: string; detail: string; help: string }[];
}

export interface Help {
  range: Range;
  title: string;
  text: string;
}

/** Most events are answered with null. */
export type Listener = (event: string) => string;
export type Ask = (event: EditorEvent) => unknown;

export interface Editor {
  run(command: string): void;
}
