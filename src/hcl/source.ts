import type { Location } from "../common/result.js";
import type { Expression } from "./expression-tree.js";

/** A place in a file. Blocks and attributes are positions too. */
export interface Position {
  source: Source;
  start: number;
}

/** A file's text, with line numbers worked out on demand. */
export class Source {
  /** What has been worked out from the text, which copies of it share. Expressions go by their offset. */
  private derived: { lineStarts?: number[]; expressions?: Map<number, Expression> } = {};

  constructor(
    readonly path: string,
    readonly text: string,
    /** For text that another file generates: the stretch of that file which holds it. */
    readonly origin?: Position & { end: number },
  ) {}

  copyAt(path: string): Source {
    const copy = new Source(path, this.text);
    copy.derived = this.derived;
    return copy;
  }

  get expressions(): Map<number, Expression> {
    return (this.derived.expressions ??= new Map());
  }

  lineAt(offset: number): number {
    const starts = this.starts();
    let low = 0;
    let high = starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return low + 1;
  }

  /** Where a line starts. A line past the end stands for the last one. */
  offsetOf(line: number): number {
    const starts = this.starts();
    return starts[Math.min(line, starts.length) - 1] ?? 0;
  }

  /** The line that holds an offset, without its line end. */
  lineText(offset: number): string {
    const start = this.offsetOf(this.lineAt(offset));
    const end = this.text.indexOf("\n", start);
    return this.text.slice(start, end < 0 ? undefined : end).replace(/^\ufeff|\r$/g, "");
  }

  private starts(): number[] {
    if (this.derived.lineStarts) return this.derived.lineStarts;
    const { text } = this;
    const starts = [0];
    // A final newline starts no line, so every number that we give out exists in the file.
    for (let at = text.indexOf("\n"); at >= 0 && at < text.length - 1; at = text.indexOf("\n", at + 1))
      starts.push(at + 1);
    return (this.derived.lineStarts = starts);
  }
}

/** The same place in a file that exists, which differs for generated text. */
export function inRealFile({ source, start }: Position): Position {
  const { origin } = source;
  if (!origin) return { source, start };
  const line = origin.source.lineAt(origin.start) + source.lineAt(start) - 1;
  return { source: origin.source, start: Math.min(origin.source.offsetOf(line), origin.end) };
}

export function locationOf(position: Position): Location {
  const { source, start } = inRealFile(position);
  return { file: source.path, line: source.lineAt(start) };
}

/** "main.tf:12". */
export function describePosition(position: Position): string {
  const { file, line } = locationOf(position);
  return `${file}:${line}`;
}

export function isInside(position: Position, { source, start, end }: Position & { end: number }): boolean {
  return position.source === source && start <= position.start && position.start < end;
}
