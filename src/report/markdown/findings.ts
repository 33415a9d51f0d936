import { unique } from "../../common/collections.js";
import { parentOf } from "../../common/paths.js";
import { relockAdvice } from "../../common/relock.js";
import type { Finding, Location } from "../../common/result.js";
import { count, listOf } from "../../common/wording.js";
import { belowTitle } from "../alike.js";
import { codeSpan, link, prose } from "./inline.js";

export type LinkTo = (location: Location) => string | undefined;

const MAX_RELATED = 3;
const MAX_NAMES = 8;

export function place(location: Location, linkTo: LinkTo | undefined): string {
  return link(codeSpan(`${location.file}:${location.line}`), linkTo?.(location));
}

/** A paragraph: what is wrong and where, why it matters, and what to do. `repeats` have the same cause and remedy. */
export function findingInFull(
  [finding, ...repeats]: [Finding, ...Finding[]],
  linkTo: LinkTo | undefined,
  isBrief: boolean,
): string {
  const roots = unique([finding, ...repeats].flatMap((each) => each.roots));
  const related = finding.related
    .slice(0, repeats.length ? 0 : MAX_RELATED)
    .map((each) => `${prose(each.label)}: ${place(each, linkTo)}`);
  const here = place(finding, linkTo);
  const places = unique(repeats.map((each) => place(each, linkTo))).filter((other) => other !== here);
  // All that a module's upgrade does is found at its call, so there the names say more than the places.
  const names = unique(
    repeats.flatMap(({ address, argument }) => (finding.argument === argument ? (address ?? []) : (argument ?? []))),
  )
    .filter((name) => name !== finding.address)
    .map((name) => codeSpan(name.replace(/^(module\.[^.]+\.)+(?=.+\.)/, "")));
  const isOneCause = places.length < repeats.length && names.length > 0;
  const elsewhere = isOneCause
    ? listOf(unique(names), MAX_NAMES)
    : places.length && `at ${listOf(places, isBrief ? 2 : Infinity)}`;
  const details = [
    codeSpan(finding.rule),
    reach({ ...finding, roots }),
    ...related,
    elsewhere && `likewise ${elsewhere}`,
  ].filter(Boolean);
  const isSameTitle = repeats.every(({ title }) => title === finding.title);
  const { relock, remedy } = finding;
  return [
    `**${prose(finding.title)}**${isSameTitle ? "" : `, and ${repeats.length} more like it`} (${here})`,
    prose(belowTitle(finding)),
    // One command mends the locks of all these roots.
    prose(relock ? remedy.replace(relockAdvice(finding.roots, relock), () => relockAdvice(roots, relock)) : remedy),
    `<sub>${details.join(" · ")}</sub>`,
  ]
    .filter(Boolean)
    .join("  \n");
}

/** A list item, for a finding that asks nothing of this change. */
export function findingInBrief(finding: Finding, linkTo: LinkTo | undefined, withRemedy: boolean): string {
  const advice = finding.reason ?? (withRemedy && finding.remedy);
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
