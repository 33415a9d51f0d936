// Decides what is worth probing next, by comparing releases that have been probed.
import semver from "semver";
import { unique } from "../../src/common/collections.js";
import type { Field, Fields, TypeFacts, TypeKey } from "../../src/providers/facts/types.js";
import { convertDefault, earlierDefaults } from "../../src/providers/probe/earlier-defaults.js";
import type { ProbedRelease } from "./store.js";

function fieldAt({ fields }: TypeFacts, path: string): Field | undefined {
  return path.split(".").reduce<Field | undefined>((field, name) => field?.fields?.[name], { shape: "object", fields });
}

/** Types with a moved default that was not yet known when the release was probed, so its force-new flag is untested. */
export function staleTypes(release: ProbedRelease, earlier: ProbedRelease[]): TypeKey[] {
  const basis = earlier.filter(({ version }) => release.basis.includes(version));
  if (basis.length === earlier.length) return [];
  const moves = (key: TypeKey, facts: TypeFacts, from: ProbedRelease[]): string[] =>
    Object.entries(earlierDefaults(from.map(({ types }) => types.get(key)))).flatMap(([path, values]) => {
      const field = fieldAt(facts, path);
      const moved = values.filter((value) => field && convertDefault(value, field) !== undefined);
      return moved.map((value) => JSON.stringify([path, value]));
    });
  return [...release.types]
    .filter(([key, facts]) => facts.planned && moves(key, facts, earlier).length > moves(key, facts, basis).length)
    .map(([key]) => key);
}

/** Whether a configuration can be rejected, or behave differently, after the change. Additions do not count. */
function disturbs(before: Fields, after: Fields): boolean {
  return unique([...Object.keys(before), ...Object.keys(after)]).some((name) => {
    const [old, next] = [before[name], after[name]];
    if (!old || !next) return !!old || !!next?.required;
    if ((next.required && !old.required) || (next.readOnly && !old.readOnly) || old.shape !== next.shape) return true;
    const known = old.default !== undefined && next.default !== undefined;
    if (known && JSON.stringify(old.default) !== JSON.stringify(next.default)) return true;
    return old.fields !== next.fields && disturbs(old.fields ?? {}, next.fields ?? {});
  });
}

/** How many types change between two releases in a way that a review would report. */
export function disturbedTypes(before: ProbedRelease, after: ProbedRelease): number {
  return [...before.types].filter(([key, old]) => {
    const next = after.types.get(key);
    return !next || disturbs(old.fields, next.fields);
  }).length;
}

/** The release in the middle of the gap where most is uncertain: changed types times unprobed releases. */
export function bestExtra(releases: ProbedRelease[], candidates: string[]): string | undefined {
  let best: { version?: string; score: number } = { score: 0 };
  releases.forEach((after, index) => {
    const before = releases[index - 1];
    if (!before) return;
    const gap = candidates.filter((version) => semver.gt(version, before.version) && semver.lt(version, after.version));
    const score = gap.length && gap.length * disturbedTypes(before, after);
    if (score > best.score) best = { version: gap[Math.floor(gap.length / 2)], score };
  });
  return best.version;
}
