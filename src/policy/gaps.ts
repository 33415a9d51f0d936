import type { Survey } from "../changes/survey.js";
import { byText, groupBy, unique } from "../common/collections.js";
import type { Gap } from "../common/result.js";
import { code } from "../common/wording.js";

/** All that was not checked, each thing once, with the roots that it concerns. */
export function collectGaps({ diffs, strays }: Survey, others: Gap[]): Gap[] {
  const inRoots = diffs.flatMap(({ head: { path, trail, remoteCalls } }) => {
    const remote = remoteCalls.map(({ source }): Gap => {
      const message = `The remote module ${code(source.id)} was not read, so its providers, constraints and resources were not checked.`;
      return { code: "remote-module", message };
    });
    return [...trail.gaps, ...remote].map((gap) => ({ ...gap, roots: [path] }));
  });
  const all = [...others, ...inRoots, ...strays.flatMap(({ trail }) => trail.gaps)];
  return Array.from(groupBy(all, ({ message }) => message).values(), (same) => ({
    ...same[0],
    roots: unique(same.flatMap(({ roots = [] }) => roots)).sort(byText),
  }));
}
