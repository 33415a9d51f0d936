import { groupBy } from "../common/collections.js";
import { type Finding, isIntroduced, type Severity } from "../common/result.js";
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

/** For a preview: the findings that the upgrade would bring to each root. */
export function workByRoot(findings: Finding[]): Map<string, Finding[]> {
  const pairs = findings.filter(isIntroduced).flatMap((finding) => finding.roots.map((root) => ({ root, finding })));
  const groups = groupBy(pairs, ({ root }) => root);
  return new Map(Array.from(groups, ([root, group]) => [root, group.map(({ finding }) => finding)]));
}
