import type { Survey } from "../changes/survey.js";
import { byText, groupBy, unique } from "../common/collections.js";
import type { Gap } from "../common/result.js";
import { code } from "../common/wording.js";

/** All that was not checked, each thing once, with the roots that it concerns. */
export function collectGaps({ diffs, strays }: Survey, others: Gap[]): Gap[] {
  const remote = groupBy(
    diffs.flatMap(({ head }) => head.remoteCalls.map(({ source }) => ({ id: source.id, root: head.path }))),
    ({ id }) => id,
  );
  const all = [
    ...others,
    ...diffs.flatMap(({ head }) => head.trail.gaps.map((gap) => ({ ...gap, roots: [head.path] }))),
    ...Array.from(remote, ([id, calls]): Gap => {
      const message = `The remote module ${code(id)} was not read, so its providers, constraints and resources were not checked.`;
      return { code: "remote-module", message, roots: calls.map(({ root }) => root) };
    }),
    ...strays.flatMap(({ trail }) => trail.gaps),
  ];
  return Array.from(groupBy(all, ({ message }) => message).values(), (same) => ({
    ...same[0],
    roots: unique(same.flatMap(({ roots = [] }) => roots)).sort(byText),
  }));
}
