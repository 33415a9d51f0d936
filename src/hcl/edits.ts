import type { Edit } from "../common/result.js";
import { align, takesPart } from "./layout.js";
import type { Source } from "./source.js";
import type { Block } from "./syntax.js";

/** Applies edits that do not overlap. */
export function applyEdits(text: string, edits: readonly Omit<Edit, "file">[]): string {
  let result = "";
  let copied = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start)) {
    result += text.slice(copied, edit.start) + edit.text;
    copied = edit.end;
  }
  return result + text.slice(copied);
}

/** Whether text may be written into a file. Generated text has no file, a package is read-only, and JSON has other syntax. */
export function isEditable({ origin, path }: Source): boolean {
  return !origin && !path.includes("//") && !path.endsWith(".json");
}

/** Replaces a range, and lines the neighbouring lines up again if they were lined up before. */
export function replaceRange(source: Source, start: number, end: number, replacement: string): Edit {
  const { text } = source;
  const lineAt = (offset: number): string => text.slice(lineStart(text, offset), lineEnd(text, offset));
  let from = lineStart(text, start);
  let to = lineEnd(text, end);
  while (from > 0 && takesPart(lineAt(from - 1))) from = lineStart(text, from - 1);
  for (let next; (next = text.indexOf("\n", to) + 1) && takesPart(lineAt(next));) to = lineEnd(text, next);

  const newline = newlineOf(source);
  const aligned = (stretch: string): string => align(stretch.split(newline)).join(newline);
  const before = text.slice(from, to);
  const edited = text.slice(from, start) + replacement.replaceAll("\n", newline) + text.slice(end, to);
  const after = aligned(before) === before ? aligned(edited) : edited;

  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  let tail = 0;
  while (tail < Math.min(before.length, after.length) - same && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { file: source.path, start: from + same, end: to - tail, text: after.slice(same, after.length - tail) };
}

/** Adds lines on their own after the line that holds an offset, at that line's indentation unless one is given. */
export function insertAfterLine(
  source: Source,
  offset: number,
  lines: string[],
  indent = indentAt(source, offset),
): Edit {
  const end = lineEnd(source.text, offset);
  return replaceRange(
    source,
    end,
    end,
    lines.map((line) => (line ? `\n${indent}${indented(line, indent)}` : "\n")).join(""),
  );
}

/** Adds lines to a block, after its last argument. */
export function insertIntoBlock(block: Block, lines: string[]): Edit {
  const { source, bodyStart, end } = block;
  const outer = indentAt(source, block.start);
  const inner = outer + (/^\t/m.test(source.text) && !/^ {2}/m.test(source.text) ? "\t" : "  ");
  const body = source.text.slice(bodyStart, end - 1);
  // In a one-line block, the only value may still run over several lines.
  if (!body.includes("\n") || (block.attributes.length === 1 && /^[ \t]*[\w"]/.test(body) && !/\n\s*$/.test(body))) {
    const all = [body.trim(), ...lines].filter(Boolean).map((line) => `\n${inner}${indented(line, inner)}`);
    return replaceRange(source, bodyStart, end - 1, `${all.join("")}\n${outer}`);
  }
  const last = block.attributes.findLast((attribute) => attribute.source === source);
  const first = block.blocks[0];
  if (!last)
    return insertAfterLine(
      source,
      bodyStart,
      first ? [...lines, ""] : lines,
      first ? indentAt(source, first.start) : inner,
    );
  // Terraform 0.11 lets the closing brace share the last argument's line.
  if (lineEnd(source.text, last.end) >= end) return insertAfterLine(source, bodyStart, lines, inner);
  const standsApart = lines.length > 1 || source.text.slice(last.start, last.end).includes("\n");
  return insertAfterLine(source, last.end, standsApart ? ["", ...lines] : lines, indentAt(source, last.start));
}

/** Removes an argument, and its line unless something else, such as a comment, is on it. */
export function removeRange(source: Source, start: number, end: number): Edit {
  const { text } = source;
  const [from, to] = [lineStart(text, start), lineEnd(text, end)];
  const [left, right] = [text.slice(from, start), text.slice(end, to)];
  if (!left.trim() && !right.trim()) return replaceRange(source, from, text.indexOf("\n", to) + 1 || to, "");
  const spaceAfter = right.length - right.trimStart().length;
  return replaceRange(source, left.trim() ? from + left.trimEnd().length : start, end + spaceAfter, "");
}

export function newlineOf({ text }: Source): string {
  return text[text.indexOf("\n") - 1] === "\r" ? "\r\n" : "\n";
}

/** New lines are written with two spaces a level. In a file indented with tabs they get tabs. */
function indented(line: string, indent: string): string {
  return indent.includes("\t") ? line.replace(/^( {2})+/, (spaces) => "\t".repeat(spaces.length / 2)) : line;
}

function indentAt({ text }: Source, offset: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? "";
}

function lineStart(text: string, offset: number): number {
  return offset ? text.lastIndexOf("\n", offset - 1) + 1 : 0;
}

/** Before the line end, whichever kind it is. */
function lineEnd(text: string, offset: number): number {
  const newline = text.indexOf("\n", offset);
  return newline < 0 ? text.length : text[newline - 1] === "\r" ? newline - 1 : newline;
}
