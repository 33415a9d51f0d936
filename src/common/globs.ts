import { braceExpand, Minimatch } from "minimatch";
import { groupBy, unique } from "./collections.js";
import { UserError } from "./errors.js";
import { figure, shorten } from "./wording.js";

// Minimatch does not backtrack, so a glob's length and its braces are all that can make it costly.
export const MAX_GLOB_LENGTH = 500;
const MAX_EXPANSIONS = 10_000;
/** Trying this many in turn is quicker than an index. */
const FEW = 20;
const WORD = /[\w-]+/g;
const WHOLE_WORD = /(?<=^|[/.])[\w-]+(?=[/.]|$)/g;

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
  if (tests.length <= FEW) return (path) => tests.some((test) => test(path));
  const near = globIndex(patterns);
  return (path) => near([path]).some((place) => tests[place]?.(path));
}

/**
 * Narrows thousands of globs down to the places of those that may match one of some paths, in order. Each glob is filed
 * under the rarest word that a path must hold whole.
 */
export function globIndex(globs: readonly string[]): (paths: string[]) => number[] {
  const wordsOf = globs.map((glob): string[] => literalPart(glob).match(WHOLE_WORD) ?? []);
  const uses = groupBy(wordsOf.flat(), (word) => word);
  const rarity = (word: string): number => uses.get(word)?.length ?? 0;
  const filed = groupBy(globs.keys(), (place) => wordsOf[place]?.sort((a, b) => rarity(a) - rarity(b))[0] ?? "");
  return (paths) =>
    unique(["", ...(paths.join("/").match(WORD) ?? [])])
      .flatMap((word) => filed.get(word) ?? [])
      .sort((a, b) => a - b);
}

/** The glob with `*` in place of its brackets. Empty where an escape or `..` makes even the rest doubtful. */
function literalPart(glob: string): string {
  return /\\|\.\.(?![\w-])/.test(glob) ? "" : glob.replace(/[[{(].*[\]})]/s, "*");
}

/** A policy may have thousands of globs, and a path lacks a word of nearly each, so most are never compiled. */
function testOf(pattern: string): (path: string) => boolean {
  const words = literalPart(pattern).match(WORD) ?? [];
  let matcher: Minimatch | undefined;
  return (path) =>
    words.every((word) => path.includes(word)) &&
    (path === pattern ||
      (matcher ??= new Minimatch(pattern, { dot: true, nocomment: true, nonegate: true })).match(path));
}
