// Colours the lines on show, one at a time. A parser would have to read all that stands above them,
// which in a large file holds up the page, and it would lose its way in a template.

import { RangeSetBuilder, type Text } from "@codemirror/state";
import { Decoration, ViewPlugin, type DecorationSet, type EditorView, type ViewUpdate } from "@codemirror/view";

/** How far up a block scalar's header is looked for. */
const LOOK_BACK_LINES = 500;
/** The rest of a longer line stays plain. */
const MAX_COLUMNS = 2000;

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"?|'(?:[^']|'')*'?`;
const TOKENS = String.raw`(?<comment>#.*)|(?<string>${QUOTED})|(?<anchor>[&*!][^\s,\[\]{}]*)|[-?:](?!\S)|[\[\]{},]`;
const plainUpTo = (ends: string) => String.raw`(?<plain>\S(?:[^\s:${ends}]|:(?=[^\s${ends}])| +(?=[^\s#:${ends}]))*)`;
const IN_BLOCK = new RegExp(`${TOKENS}|${plainUpTo("")}`, "g");
const IN_FLOW = new RegExp(`${TOKENS}|:|${plainUpTo(String.raw`,\[\]{}`)}`, "g");
/** Its group ends where the text's lines must be indented beyond. */
const BLOCK_HEADER = /^(\s*(?:- +)*)(?:[^#\s].*?: +|- +)(?:[&!]\S+ +)*[|>][-+\d]*(?: +#.*)? *$/;

const marks = Object.fromEntries(
  ["key", "comment", "string", "anchor"].map((name) => [name, Decoration.mark({ class: `yaml-${name}` })]),
);

const indentOf = (line: string) => line.search(/\S/);
const headerColumn = (line: string) => BLOCK_HEADER.exec(line.slice(0, MAX_COLUMNS))?.[1]?.length;

/** Of the block scalar that a line stands in, found among the lines that it is nested under. */
function headerColumnAbove(doc: Text, number: number): number | undefined {
  let [least, found] = [Infinity, undefined as number | undefined];
  for (let above = number - 1; above > Math.max(0, number - LOOK_BACK_LINES) && least > 0; above--) {
    const { text } = doc.line(above);
    const [indent, column] = [indentOf(text), headerColumn(text)];
    if (indent < 0 || indent >= least) continue;
    if (column !== undefined && column < least) found = column;
    least = indent;
  }
  return found;
}

function markLine(builder: RangeSetBuilder<Decoration>, line: string, start: number): void {
  for (let at = 0, brackets = 0; ;) {
    const pattern = Object.assign(brackets > 0 ? IN_FLOW : IN_BLOCK, { lastIndex: at });
    const token = pattern.exec(line);
    if (!token) return;
    at = pattern.lastIndex;
    brackets += Number("[{".includes(token[0])) - Number("]}".includes(token[0]));
    const kind = Object.keys(token.groups!).find((name) => token.groups![name] !== undefined);
    const isKey = (kind === "string" || kind === "plain") && /^ *:/.test(line.slice(at));
    const mark = marks[isKey ? "key" : String(kind)];
    if (mark) builder.add(start + token.index, start + at, mark);
  }
}

function marksOnShow({ viewport, state: { doc } }: EditorView): DecorationSet {
  const builder = new RangeSetBuilder<Decoration>();
  const [first, last] = [doc.lineAt(viewport.from).number, doc.lineAt(viewport.to).number];
  let header = headerColumnAbove(doc, first);
  for (let number = first; number <= last; number++) {
    const { text, from } = doc.line(number);
    if (indentOf(text) < 0 || (header !== undefined && indentOf(text) > header)) continue;
    header = headerColumn(text);
    markLine(builder, text.slice(0, MAX_COLUMNS), from);
  }
  return builder.finish();
}

export const highlighting = ViewPlugin.define(
  (view) => ({
    decorations: marksOnShow(view),
    update({ docChanged, viewportChanged }: ViewUpdate) {
      if (docChanged || viewportChanged) this.decorations = marksOnShow(view);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);
