import type { Expression } from "./expression.js";
import { QUOTE, type Scanner } from "./scanner.js";

const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };
const DIRECTIVE_HEAD = /~?\s*(?:if\b|for\s[^}]{1,200}?\sin\b)/y;

/** Reads the quoted string or heredoc that starts at the scanner, if one does. `inner` parses a range of the text. */
export function readTemplate(
  scanner: Scanner,
  depth: number,
  inner: (start: number, end: number) => Expression,
): Expression | undefined {
  const { text, at: start } = scanner;
  const sequences: [start: number, end: number][] = [];
  const note = (from: number, to: number): void => void sequences.push([from, to]);
  const quoted = scanner.peek() === QUOTE;
  if (quoted) scanner.skipString(depth, note);
  const heredoc = quoted ? undefined : scanner.skipHeredoc(depth, note);
  if (!quoted && !heredoc) return undefined;

  const end = scanner.at;
  const contentEnd = heredoc?.contentEnd ?? end - 1;
  let from = heredoc?.contentStart ?? start + 1;
  const indent = heredoc?.indented ? commonIndent(text.slice(from, contentEnd)) : 0;
  const literal = (to: number): Expression => {
    const raw = text.slice(from, to);
    const value = quoted ? unescape(raw) : dedent(raw, indent, text[from - 1] === "\n");
    return { kind: "literal", value: value.replace(/([$%])\1\{/g, "$1{"), start: from, end: to };
  };
  if (!sequences.length) return { ...literal(contentEnd), start, end };

  const parts: Expression[] = [];
  for (const [open, close] of sequences) {
    parts.push(literal(open));
    if (text[open] === "$") parts.push(inner(open + (text[open + 2] === "~" ? 3 : 2), close));
    else {
      DIRECTIVE_HEAD.lastIndex = open + 2;
      const children = DIRECTIVE_HEAD.test(text) ? [inner(DIRECTIVE_HEAD.lastIndex, close)] : [];
      parts.push({ kind: "other", children, start: open, end: close });
    }
    from = close;
  }
  return { kind: "template", parts: [...parts, literal(contentEnd)], start, end };
}

export function unescape(raw: string): string {
  if (!raw.includes("\\")) return raw;
  return raw.replace(/\\(u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|.)/g, (_, escape: string) =>
    escape.length > 1 ? String.fromCodePoint(parseInt(escape.slice(1), 16)) : (ESCAPES[escape] ?? escape),
  );
}

function commonIndent(content: string): number {
  const indents = content.split("\n").map((line) => line.search(/\S/));
  return indents.reduce((least, indent) => (indent >= 0 && indent < least ? indent : least), Infinity);
}

function dedent(raw: string, indent: number, startsLine: boolean): string {
  if (!indent) return raw;
  const strip = (line: string): string => (/^\s*$/.test(line) && line.length < indent ? line : line.slice(indent));
  return raw
    .split("\n")
    .map((line, index) => (index || startsLine ? strip(line) : line))
    .join("\n");
}
