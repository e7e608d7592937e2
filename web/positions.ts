import type { Text } from "@codemirror/state";
import type { Position } from "./protocol.ts";

export function offsetOf(doc: Text, { line, utf16 }: Position): number {
  const { from, to } = doc.line(Math.min(line + 1, doc.lines));
  return Math.min(from + utf16, to);
}

export function positionOf(doc: Text, offset: number): Position {
  const { number, from } = doc.lineAt(offset);
  return { line: number - 1, utf16: offset - from };
}
