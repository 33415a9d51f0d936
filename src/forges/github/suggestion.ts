// Turns a finding's fix into a replacement of whole lines of the pull request's head.
import { createHash } from "node:crypto";
import type { Finding } from "../../common/result.js";
import { applyEdits } from "../../hcl/edits.js";
import { prose } from "../../report/markdown/inline.js";
import { type LineMap, linesOf } from "./lines.js";

/** Lines `start` to `end`, both included. */
export interface LineRange {
  start: number;
  end: number;
}

export interface Suggestion extends LineRange {
  file: string;
  /** The first line of `body`. */
  marker: string;
  body: string;
}

const MAX_BODY = 60_000;

/**
 * The ways to offer a fix, of which one at most is posted. There are none if it spans files, since half a fix could
 * break the configuration, or if the base branch has changed the same lines.
 */
export function suggestionsFor(finding: Finding, lines: LineMap): Suggestion[] {
  const file = finding.fix[0]?.file;
  if (!file || finding.fix.some((edit) => edit.file !== file)) return [];
  const [text, shownText] = [lines.reviewed.text(file), lines.shown.text(file)];
  if (text === undefined || shownText === undefined) return [];
  const [before, shown] = [linesOf(text), linesOf(shownText)];
  const marker = markerOf(finding);

  return replacements(before, linesOf(applyEdits(text, finding.fix))).flatMap(({ start, end, replacement }) => {
    const at = lines.line({ file, line: start });
    if (before.slice(start - 1, end).some((line, offset) => shown[at - 1 + offset] !== line)) return [];
    const body = [marker, "", `**${prose(finding.title)}**  `, prose(finding.problem), "", ...fenced(replacement)].join(
      "\n",
    );
    return body.length > MAX_BODY ? [] : [{ file, start: at, end: at + end - start, marker, body }];
  });
}

/** Names the finding and what the fix writes, not where. Review comments hold it, so it must never change. */
function markerOf({ fingerprint, fix }: Finding): string {
  const identity = JSON.stringify([fingerprint, ...fix.map((edit) => edit.text)]);
  return `<!-- tflockguard:v1 suggestion ${createHash("sha256").update(identity).digest("hex").slice(0, 16)} -->`;
}

function replacements(before: string[], after: string[]): (LineRange & { replacement: string[] })[] {
  const shortest = Math.min(before.length, after.length);
  let above = 0;
  while (above < shortest && before[above] === after[above]) above++;
  let below = 0;
  while (above + below < shortest && before.at(-1 - below) === after.at(-1 - below)) below++;
  const keeping = (top: number, bottom: number): LineRange & { replacement: string[] } => ({
    start: top + 1,
    end: before.length - bottom,
    replacement: after.slice(top, after.length - bottom),
  });
  if (above + below < before.length) return [keeping(above, below)];
  if (before.length === after.length) return [];
  // A suggestion replaces at least one line, so an insertion takes in the line above it or the one below.
  return [...(above ? [keeping(above - 1, below)] : []), ...(below ? [keeping(above, below - 1)] : [])];
}

/** The fence is longer than any run of backticks in the code, so the code cannot close it. */
function fenced(code: string[]): string[] {
  const longest = (code.join("\n").match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return [`${fence}suggestion`, ...code, fence];
}
