import { groupBy } from "../common/collections.js";
import type { Finding } from "../common/result.js";

/** An upgrade in fifty roots gives fifty findings that say the same. Those that come with an edit stay apart. */
export function groupAlike(findings: Finding[]): [Finding, ...Finding[]][] {
  const keyOf = (finding: Finding): Finding | string =>
    finding.fix.length ? finding : `${finding.rule}\0${finding.severity}\0${finding.title}\0${finding.problem}`;
  return [...groupBy(findings, keyOf).values()];
}

/** The problem, for printing under its title, which it may begin by repeating. */
export function belowTitle({ title, problem }: Finding): string {
  return problem.startsWith(`${title}. `) ? problem.slice(title.length + 2) : problem;
}
