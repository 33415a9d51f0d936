// Reads quoted strings, heredocs and template files: their text, `${…}` and `%{…}`.
import type { Expression, LoopHead } from "./expression-tree.js";
import { QUOTE, Scanner } from "./scanner.js";
import { checkDepth } from "./syntax.js";

/** What one `${…}` or `%{…}` holds. */
export type Sequence =
  | Expression
  | { kind: "if"; test: Expression }
  | { kind: "loop"; head: LoopHead }
  | { kind: "else" }
  | { kind: "endif" }
  | { kind: "endfor" };

/** Parses the sequence whose sign is at `start` and whose content stops at `end`. */
type ReadSequence = (start: number, end: number) => Sequence;

interface Stretch {
  start: number;
  end: number;
}

/** The text before a sequence, or after the last. HCL trims and unindents it line by line. */
interface TextRun extends Stretch {
  lines: string[];
}

const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** Reads the quoted string or heredoc that starts at the scanner, if one does. */
export function readTemplate(scanner: Scanner, depth: number, read: ReadSequence): Expression | undefined {
  const { text, at: start } = scanner;
  const sequences: Stretch[] = [];
  const note = (from: number, to: number): void => void sequences.push({ start: from, end: to });
  const quoted = scanner.peek() === QUOTE;
  if (quoted) scanner.skipString(depth, note);
  const heredoc = quoted ? undefined : scanner.skipHeredoc(depth, note);
  if (!quoted && !heredoc) return undefined;

  const content = { start: heredoc?.contentStart ?? start + 1, end: heredoc?.contentEnd ?? scanner.at - 1 };
  const runs = runsAround(text, content, sequences, quoted);
  if (heredoc?.indented) unindent(runs);
  return { ...assemble(text, runs, depth, read), start, end: scanner.at };
}

export function readBareTemplate(text: string, read: ReadSequence): Expression {
  const sequences: Stretch[] = [];
  new Scanner(text, 0).skipTemplate((start, end) => void sequences.push({ start, end }));
  return assemble(text, runsAround(text, { start: 0, end: text.length }, sequences, false), 0, read);
}

export function unescape(raw: string): string {
  if (!raw.includes("\\")) return raw;
  return raw.replace(/\\(u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|.)/g, (_, escape: string) =>
    escape.length > 1 ? String.fromCodePoint(parseInt(escape.slice(1), 16)) : (ESCAPES[escape] ?? escape),
  );
}

/** White space as Go has it, which `trim` does not quite share. */
export function isSpace(char: string): boolean {
  return /\p{White_Space}/u.test(char);
}

export function trimmedStart(text: string, drops = isSpace): string {
  let start = 0;
  while (start < text.length && drops(text.charAt(start))) start++;
  return text.slice(start);
}

export function trimmedEnd(text: string, drops = isSpace): string {
  let end = text.length;
  while (end && drops(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

function runsAround(text: string, content: Stretch, sequences: Stretch[], quoted: boolean): TextRun[] {
  return [...sequences, undefined].map((next, index) => {
    const previous = sequences[index - 1];
    const [start, end] = [previous?.end ?? content.start, next?.start ?? content.end];
    const raw = text.slice(start, end).replace(/([$%])\1\{/g, "$1{");
    const lines = !raw ? [] : quoted ? [unescape(raw)] : raw.split(/(?<=\n)/);
    if (raw && previous && text[start - 2] === "~") lines[0] = trimmedStart(lines[0] ?? "");
    if (raw && next && text[end + 2] === "~") lines.push(trimmedEnd(lines.pop() ?? ""));
    return { start, end, lines };
  });
}

/** `<<-` removes the indent that all lines share. Blank lines do not count, nor one that `~` joined to the last. */
function unindent(runs: TextRun[]): void {
  const indented: [lines: string[], index: number][] = [];
  let least = Infinity;
  for (const run of runs) {
    let startsLine = run === runs[0];
    for (const [index, line] of run.lines.entries()) {
      const rest = trimmedStart(line);
      if (startsLine && (rest || !line.endsWith("\n"))) {
        least = Math.min(least, line.length - rest.length);
        indented.push([run.lines, index]);
      }
      startsLine = line.endsWith("\n");
    }
    if (startsLine && run !== runs.at(-1)) return;
  }
  for (const [lines, index] of indented) lines[index] = lines[index]?.slice(least) ?? "";
}

/** Nests what lies between a directive and its end. */
function assemble(text: string, runs: TextRun[], outerDepth: number, read: ReadSequence): Expression {
  const literals = runs.map(({ start, end, lines }): Expression => {
    return { kind: "literal", value: lines.join(""), start, end };
  });
  if (literals[0] && runs.length === 1) return literals[0];
  const sequences = runs.slice(1).map(({ start }, index) => {
    return read(runs[index]?.end ?? 0, start - (text[start - 2] === "~" ? 2 : 1));
  });

  let next = 0;
  /** Reads up to a directive that ends a body, or to the end of the template. */
  const body = (depth: number): [Expression, closer?: "else" | "endif" | "endfor"] => {
    const start = runs[next]?.start ?? 0;
    checkDepth(depth, start);
    const parts: Expression[] = [];
    for (let literal = literals[next]; literal; literal = literals[next]) {
      parts.push(literal);
      const sequence = sequences[next++];
      if (!sequence || sequence.kind === "else" || sequence.kind === "endif" || sequence.kind === "endfor")
        return [{ kind: "template", parts, start, end: literal.end }, sequence?.kind];
      const isDirective = sequence.kind === "if" || sequence.kind === "loop";
      parts.push(isDirective ? directive(sequence, literal.end, depth + 1) : sequence);
    }
    return [{ kind: "other", children: parts, start, end: start }];
  };
  const directive = (opener: Sequence & { kind: "if" | "loop" }, start: number, depth: number): Expression => {
    const [first, closer] = body(depth);
    const nothing: Expression = { kind: "literal", value: "", start, end: start };
    const [second, last] = opener.kind === "if" && closer === "else" ? body(depth) : [nothing, closer];
    const span = { start, end: runs[next]?.start ?? first.end };
    if (opener.kind === "if" && last === "endif")
      return { kind: "conditional", test: opener.test, yes: first, no: second, ...span };
    if (opener.kind === "loop" && last === "endfor")
      return { kind: "for", ...opener.head, makes: "text", value: first, ...span };
    const head = opener.kind === "if" ? opener.test : opener.head.collection;
    return { kind: "other", children: [head, first, second], ...span };
  };

  const [template, stray] = body(outerDepth);
  if (stray) return { kind: "other", children: [template], start: template.start, end: template.end };
  const isBare = runs.length === 2 && runs.every(({ lines }) => !lines.length);
  return isBare && template.kind === "template" ? { ...template, isBare } : template;
}
