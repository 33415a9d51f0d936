import { parentOf } from "../../common/paths.js";
import type { Finding, Location } from "../../common/result.js";
import { count, listOf } from "../../common/wording.js";
import { belowTitle, groupAlike } from "../alike.js";
import { codeSpan, link, prose } from "./inline.js";

export type LinkTo = (location: Location) => string | undefined;

const MAX_RELATED = 3;

export function place(location: Location, linkTo: LinkTo | undefined): string {
  return link(codeSpan(`${location.file}:${location.line}`), linkTo?.(location));
}

/** A paragraph: what is wrong and where, why it matters, and what to do. */
export function findingInFull(finding: Finding, linkTo: LinkTo | undefined, repeats: Finding[] = []): string {
  const related = finding.related.slice(0, MAX_RELATED).map((each) => `${prose(each.label)}: ${place(each, linkTo)}`);
  const roots = reach(finding);
  const elsewhere = listOf(repeats.map((each) => place(each, linkTo)));
  const details = [codeSpan(finding.rule), roots, ...related, elsewhere && `the same at ${elsewhere}`].filter(Boolean);
  return [
    `**${prose(finding.title)}** (${place(finding, linkTo)})`,
    prose(belowTitle(finding)),
    prose(finding.remedy),
    `<sub>${details.join(" · ")}</sub>`,
  ]
    .filter(Boolean)
    .join("  \n");
}

export function findingsOnce(findings: Finding[], linkTo: LinkTo | undefined): string[] {
  return groupAlike(findings).map(([first, ...repeats]) => findingInFull(first, linkTo, repeats));
}

/** A list item, for a finding that asks nothing of this change. */
export function findingInBrief(finding: Finding, linkTo: LinkTo | undefined): string {
  const advice = finding.status === "existing" ? finding.remedy : finding.reason;
  const line = `- ${prose(finding.title)} (${place(finding, linkTo)}, ${codeSpan(finding.rule)})`;
  return advice ? `${line}: ${prose(advice)}` : line;
}

/** Which roots a finding concerns, unless its path already says so. */
function reach({ roots, file, status }: Finding): string {
  const obvious = roots.length === 1 && roots[0] === parentOf(file);
  const names = obvious ? "" : listOf(roots.map(codeSpan));
  const where = roots.length > 1 ? `in ${count(roots.length, "root")}: ${names}` : names && `in ${names}`;
  return [status === "worsened" ? "made worse by this change" : "", where].filter(Boolean).join(" · ");
}
