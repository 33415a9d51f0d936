// Most lines of most files are plain arguments that decide nothing about providers. One regular expression steps over
// a run of them several times faster than the reader can. It matches only what the reader would accept without remark.

const NAME = String.raw`[a-zA-Z_][\w-]*`;
const STRING = String.raw`"[^"\\\n{]*(?:(?<=[^$]\$)\{[\w.-]*\}[^"\\\n{]*){0,20}"`;
const SCALAR = String.raw`(?:${STRING}|${NAME}(?:\.${NAME}){0,20}|\d+)`;
const LINE_END = String.raw`[ \t\r]*(?:#[^\n]*)?\n`;
const FLAT_VALUE = String.raw`(?:${SCALAR}|\[(?:${SCALAR}(?:, ?${SCALAR}){0,20})?\])`;
const FLAT_BODY = String.raw`\{\r?\n(?:(?:[ \t]*${NAME}[ \t]*=[ \t]*${FLAT_VALUE})?${LINE_END}){0,50}[ \t]*\}`;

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
  const wanted = String.raw`(?:${argumentNames.join("|")})[ \t=]`;
  const line = String.raw`[ \t]*(?!${wanted})${NAME}[ \t]*(?:=[ \t]*${FLAT_VALUE}|(?:=[ \t]*)?${FLAT_BODY})`;
  const block = String.raw`(?:${unwantedBlocks.join("|")}) "[\w-]+" (?:${FLAT_BODY}|\{\})`;
  return {
    whole: new Set(whole),
    plainLines: new RegExp(`(?:(?:${line})?${LINE_END}){1,200}`, "y"),
    plainBlocks: new RegExp(`(?:(?:${block})?${LINE_END}){1,200}`, "y"),
  };
}
