import { Minimatch } from "minimatch";

/** Tests paths against globs, where `x/**` includes `x` itself and `./x/` is `x`. */
export function globMatcher(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs
    .map((glob) => glob.replace(/^(\.\/)+(?=.)/, "").replace(/(.)\/+$/, "$1"))
    .flatMap((glob) => (glob.endsWith("/**") ? [glob, glob.slice(0, -3)] : glob === "**" ? [glob, "."] : [glob]));
  const matchers = patterns.map((pattern) => new Minimatch(pattern, { dot: true, nocomment: true, nonegate: true }));
  return (path) => patterns.includes(path) || matchers.some((matcher) => matcher.match(path));
}
