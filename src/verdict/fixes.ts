import { groupBy } from "../common/collections.js";
import { parentOf } from "../common/paths.js";
import type { Edit } from "../common/result.js";
import type { Observation } from "./observations.js";

/** The edits that mend a finding in each of its roots, without harming another. */
export function fixFor(group: Observation[], seesAllRoots: boolean): Edit[] {
  const proposals = group.map(({ rule, hit, root }) => ({ rule, root, edits: hit.fix?.() ?? [] }));
  return [...groupBy(proposals, ({ edits }) => edits[0]?.file)].flatMap(([file, sharing]) => {
    const [{ rule, root }] = sharing;
    const byRoot = [...groupBy(sharing, (proposal) => proposal.root).values()].map((own) =>
      own.flatMap(({ edits }) => edits),
    );
    const [edits = []] = byRoot;
    // Units that share a module may be locked at different versions, and no one cap suits them all.
    const agree = byRoot.every((others) => JSON.stringify(others) === JSON.stringify(edits));
    const setsACap = rule === "constraint-loose" || rule === "constraint-missing";
    const isOwn = file !== undefined && parentOf(file) === root?.path;
    const isUnanimous = agree && (!setsACap || isOwn || (seesAllRoots && sharing.length === group.length));
    return isUnanimous ? withoutOverlaps(edits) : [];
  });
}

/** Two hits in one root may both add the same block. The first is enough to make progress. */
function withoutOverlaps(edits: Edit[]): Edit[] {
  return edits.filter((edit, index) => !edits.slice(0, index).some((earlier) => overlap(edit, earlier)));
}

export function overlap(a: Edit, b: Edit): boolean {
  return a.file === b.file && a.start <= b.end && b.start <= a.end;
}
