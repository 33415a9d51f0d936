import { braceExpand, Minimatch } from "minimatch";
import { UserError } from "./errors.js";
import { figure, shorten } from "./wording.js";

// Minimatch does not backtrack, so a glob's length and its braces are all that can make it costly.
export const MAX_GLOB_LENGTH = 500;
const MAX_EXPANSIONS = 10_000;

/** How many patterns a glob's braces stand for, counted no further than one past the limit. */
export function expansionsOf(glob: string): number {
  return glob.includes("{") ? braceExpand(glob, { braceExpandMax: MAX_EXPANSIONS + 1 }).length : 1;
}

/** What puts a glob past the limits, to follow "it". */
export function globFault(glob: string): string | undefined {
  if (glob.length > MAX_GLOB_LENGTH)
    return `is longer than ${MAX_GLOB_LENGTH} characters, which is the limit. Split it`;
  if (expansionsOf(glob) <= MAX_EXPANSIONS) return undefined;
  return `has braces that stand for more than ${figure(MAX_EXPANSIONS)} patterns, which is the limit. Use * in place of some`;
}

/** Tests paths against globs, where `x/**` includes `x` itself and `./x/` is `x`. */
export function globMatcher(globs: readonly string[]): (path: string) => boolean {
  for (const glob of globs) {
    const fault = globFault(glob);
    if (fault) throw new UserError(`The glob ${shorten(glob, 80)} ${fault}.`);
  }
  const patterns = globs
    .map((glob) => glob.replace(/^(\.\/)+(?=.)/, "").replace(/(.)\/+$/, "$1"))
    .flatMap((glob) => (glob.endsWith("/**") ? [glob, glob.slice(0, -3)] : glob === "**" ? [glob, "."] : [glob]));
  const tests = patterns.map(testOf);
  return (path) => tests.some((test) => test(path));
}

/** A policy may have thousands of globs, and a path lacks a word of nearly each, so most are never compiled. */
function testOf(pattern: string): (path: string) => boolean {
  const isPlain = !/\\|\.\.(?![\w-])/.test(pattern);
  const words = (isPlain && pattern.replace(/[[{(].*[\]})]/s, "*").match(/[\w-]+/g)) || [];
  let matcher: Minimatch | undefined;
  return (path) =>
    words.every((word) => path.includes(word)) &&
    (path === pattern ||
      (matcher ??= new Minimatch(pattern, { dot: true, nocomment: true, nonegate: true })).match(path));
}
