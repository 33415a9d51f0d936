import { groupBy } from "../common/collections.js";
import { type Change, type Finding, isIntroduced, type Review, type Severity } from "../common/result.js";
import { count } from "../common/wording.js";

/** "2 errors, 1 notice"; "" for none. */
export function tally(findings: Finding[], severities: Severity[] = ["error", "warning", "notice"]): string {
  return severities
    .flatMap((severity) => {
      const amount = findings.filter((finding) => finding.severity === severity).length;
      return amount ? count(amount, severity) : [];
    })
    .join(", ");
}

/** For a preview: what the upgrade would bring to each root, in the order that the review gives. */
export function workOfRoots({ roots, changes, findings }: Review): { path: string; change: Change; work: string }[] {
  const pairs = findings.filter(isIntroduced).flatMap((finding) => finding.roots.map((root) => ({ root, finding })));
  const [findingsByRoot, changesByRoot] = [groupBy(pairs, ({ root }) => root), groupBy(changes, ({ root }) => root)];
  return roots.flatMap(({ path }) => {
    const [change] = changesByRoot.get(path) ?? [];
    if (!change) return [];
    const found = tally(findingsByRoot.get(path)?.map(({ finding }) => finding) ?? [], ["error", "warning"]);
    const caveat = { full: found ? "" : "nothing found", partial: "only partly checked", none: "not checked" }[
      change.coverage
    ];
    return { path, change, work: [found, caveat].filter(Boolean).join("; ") };
  });
}
