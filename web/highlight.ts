// Colours the lines on show, one at a time. A parser would have to read all that stands above them,
// which in a large file holds up the page, and it would lose its way in a template.

import { RangeSetBuilder, type Text } from "@codemirror/state";
import { Decoration, ViewPlugin, type DecorationSet, type EditorView, type ViewUpdate } from "@codemirror/view";

/** How far up a block scalar's header is looked for, and how far an open quote or bracket. */
const HEADER_LINES = 5000;
const LEAD_LINES = 40;
/** The rest of a longer line stays plain. */
const MAX_COLUMNS = 2000;

const QUOTED = String.raw`"(?:[^"\\]|\\.)*(?:"|\\?$)|'(?:[^']|'')*'?`;
const TOKENS = String.raw`(?<comment>#.*)|(?<string>${QUOTED})|(?<anchor>[&*!][^\s,\[\]{}]*)|\{[{%].*?[%}]\}|[-?:](?!\S)|[\[\]{},]`;
const plainUpTo = (ends: string) => String.raw`(?<plain>\S(?:[^\s:${ends}]|:(?=[^\s${ends}])| +(?=[^\s#:${ends}]))*)`;
const IN_BLOCK = new RegExp(`${TOKENS}|${plainUpTo("")}`, "g");
const IN_FLOW = new RegExp(`${TOKENS}|:|${plainUpTo(String.raw`,\[\]{}`)}`, "g");
const CLOSED = /^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')$/;
/** Its group ends where the text's lines must be indented beyond. */
const BLOCK_HEADER = /^(\s*(?:- +)*)(?:[^#\s].*?: +|- +)(?:[&!]\S+ +)*[|>][-+\d]*(?: +#.*)? *$/;

/** What a line leaves open. It goes on only in lines that are indented further than where it began. */
interface Open {
  indent: number;
  brackets: number;
  quote: string;
}

const marks = Object.fromEntries(
  ["key", "comment", "string", "anchor"].map((name) => [name, Decoration.mark({ class: `yaml-${name}` })]),
);

const indentOf = (line: string) => line.search(/\S/);
const headerColumn = (line: string) => BLOCK_HEADER.exec(line.slice(0, MAX_COLUMNS))?.[1]?.length;

/** Of the block scalar that a line stands in, found among the lines that it is nested under. */
function headerColumnAbove(doc: Text, number: number): number | undefined {
  let [least, found] = [Infinity, undefined as number | undefined];
  const above = [...doc.iterLines(Math.max(1, number - HEADER_LINES), number)];
  for (const line of above.toReversed()) {
    const indent = indentOf(line);
    if (indent < 0 || indent >= least) continue;
    const column = headerColumn(line);
    if (column !== undefined && column < least) found = column;
    least = indent;
  }
  return found;
}

function markLine(builder: RangeSetBuilder<Decoration>, text: string, start: number, open: Open): void {
  // A string that goes on is read as if its quote stood just before the line.
  const [line, shift] = [open.quote + text.slice(0, MAX_COLUMNS), start - open.quote.length];
  open.quote = "";
  for (let at = 0; ;) {
    const pattern = Object.assign(open.brackets > 0 ? IN_FLOW : IN_BLOCK, { lastIndex: at });
    const token = pattern.exec(line);
    if (!token) return;
    at = pattern.lastIndex;
    open.brackets = Math.max(0, open.brackets + Number(/^[[{]$/.test(token[0])) - Number(/^[\]}]$/.test(token[0])));
    const kind = Object.keys(token.groups!).find((name) => token.groups![name] !== undefined);
    if (kind === "string" && !CLOSED.test(token[0])) open.quote = token[0].charAt(0);
    const isKey = (kind === "string" || kind === "plain") && /^ *:/.test(line.slice(at));
    const mark = marks[isKey ? "key" : String(kind)];
    if (mark) builder.add(Math.max(start, shift + token.index), shift + at, mark);
  }
}

function marksOnShow({ viewport, state: { doc } }: EditorView): DecorationSet {
  const builder = new RangeSetBuilder<Decoration>();
  const [first, last] = [Math.max(1, doc.lineAt(viewport.from).number - LEAD_LINES), doc.lineAt(viewport.to).number];
  const isJson = /^\s*[[{]\s*["[{]/.test(doc.sliceString(0, 100)) && !doc.sliceString(0, 100).includes("{{");
  let [header, open] = [headerColumnAbove(doc, first), { indent: 0, brackets: 0, quote: "" }];
  for (let number = first; number <= last; number++) {
    const { text, from } = doc.line(number);
    const indent = indentOf(text);
    if (indent < 0 || (header !== undefined && indent > header)) continue;
    if (isJson || indent <= open.indent || !(open.brackets || open.quote))
      open = { indent, brackets: Number(isJson), quote: "" };
    header = open.quote ? undefined : headerColumn(text);
    markLine(builder, text, from, open);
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
