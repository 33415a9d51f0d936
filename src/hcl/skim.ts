// Most lines of most files are plain arguments that decide nothing about providers. One regular expression steps over
// a run of them several times faster than the reader can. It matches only what the reader would accept without remark.

const NAME = String.raw`[a-zA-Z_][\w-]*`;
const STRING = String.raw`"[^"\\\n{]*(?:(?<=[^$]\$)\{[\w.-]*\}[^"\\\n{]*){0,20}"`;
const SCALAR = String.raw`(?:${STRING}|${NAME}(?:\.${NAME}){0,20}|\d+)`;
const VALUE = String.raw`(?:${SCALAR}|\[(?:${SCALAR}(?:, ?${SCALAR}){0,20})?\])`;
const LINE_END = String.raw`[ \t\r]*(?:#[^\n]*)?\n`;

/** What a caller needs of a file, where it does not need all. */
export interface Interest {
  /** Top-level blocks that must be read whole. */
  whole: Set<string>;
  /** Matches lines that may be left out of any other block. */
  plainLines: RegExp;
  /** Matches top-level blocks that may be left out, and the blank lines and comments between them. */
  plainBlocks: RegExp;
}

/** The counts are bounded, so that a long file cannot fill the engine's backtracking stack. */
export function interestIn(whole: string[], argumentNames: string[], unwantedBlocks: string[]): Interest {
  const line = (guard: string): string => String.raw`(?:[ \t]*${guard}${NAME}[ \t]*=[ \t]*${VALUE})?${LINE_END}`;
  const block = String.raw`(?:${unwantedBlocks.join("|")}) "[\w-]+" \{\r?\n(?:${line("")}){0,50}\}`;
  return {
    whole: new Set(whole),
    plainLines: new RegExp(`(?:${line(String.raw`(?!(?:${argumentNames.join("|")})[ \t=])`)}){1,200}`, "y"),
    plainBlocks: new RegExp(`(?:(?:${block})?${LINE_END}){1,200}`, "y"),
  };
}
