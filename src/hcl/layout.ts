// The columns that `terraform fmt` keeps: `=` signs and trailing comments line up over consecutive lines.
import { Scanner } from "./scanner.js";
import { Trip } from "./syntax.js";

interface Cells {
  /** The indentation and name before `=`, on a line that takes part in aligning it. */
  key?: string;
  /** The rest of the code. */
  code: string;
  comment?: string;
}

const ASSIGNMENT = /^(\s*(?:[\w-]+|"[^"]*"))\s*(=(?![=>]).*)$/;
const CODE = /^(?:[^"#/]|\/(?!\/)|"(?:[^"\\]|\\.)*")*/;

/** Whether a line is aligned with its neighbours in either column. */
export function takesPart(line: string): boolean {
  const { key, comment } = cellsOf(line);
  return key !== undefined || comment !== undefined;
}

export function align(lines: string[]): string[] {
  const cells = lines.map(cellsOf);
  const keys = padded(cells.map(({ key }) => key));
  const codes = cells.map(({ code }, index) => (keys[index] ?? "") + code);
  const commented = padded(codes.map((code, index) => (cells[index]?.comment === undefined ? undefined : code)));
  return cells.map(({ comment = "" }, index) => (commented[index] ?? codes[index] ?? "") + comment);
}

/** Pads each run of cells to one past its widest. */
function padded(column: (string | undefined)[]): (string | undefined)[] {
  const result = [...column];
  for (let start = 0, end = 0; start < column.length; start = ++end) {
    let width = 0;
    for (; column[end] !== undefined; end++) width = Math.max(width, column[end]?.length ?? 0);
    for (let index = start; index < end; index++) result[index] = column[index]?.padEnd(width + 1);
  }
  return result;
}

function cellsOf(line: string): Cells {
  const head = line.length < 10_000 ? (CODE.exec(line)?.[0] ?? line) : line;
  const hasComment = head.trim() !== "" && /^(#|\/\/)/.test(line.slice(head.length));
  const code = hasComment ? head.trimEnd() : line;
  const comment = hasComment ? line.slice(head.length) : undefined;
  const [, key, value] = ASSIGNMENT.exec(code) ?? [];
  return value !== undefined && endsOnItsLine(value) ? { key, code: value, comment } : { code, comment };
}

function endsOnItsLine(value: string): boolean {
  try {
    const scanner = new Scanner(`(${value})`, 0);
    scanner.skipBrackets(0);
    return scanner.at === scanner.text.length;
  } catch (error) {
    if (error instanceof Trip) return false;
    throw error;
  }
}
