import { groupBy, unique } from "../../common/collections.js";
import type { Change, Review } from "../../common/result.js";
import { inert, listOf } from "../../common/wording.js";
import { shortName } from "../../terraform/provider-address.js";
import { riskiestFirst } from "../priority.js";
import { workOfRoots } from "../tally.js";
import { type Colours, item } from "./style.js";

export const RISK_TONES = { high: "red", medium: "yellow", low: "green" } as const;

export function changeLines(changes: Change[], paint: Colours): string[] {
  const groups = groupBy(riskiestFirst(changes), (change) => `${change.risk} ${describeChange(change)} ${change.why}`);
  return Array.from(groups.values(), (same) => {
    const [{ risk, why }] = same;
    const roots = listOf(unique(same.map(({ root }) => root)), 2);
    return `  ${paint[RISK_TONES[risk]](risk.padEnd(6))} ${inert(`${describeChange(same[0])} in ${roots}${why && `: ${why}`}`)}`;
  });
}

export function workLines(review: Review): string[] {
  return workOfRoots(review).map(({ path, work }) => item(`${path}: ${work}`));
}

function describeChange(change: Change): string {
  const { subject, address, kind, from, to, fromConstraint, toConstraint, fromAddress, fromRoot } = change;
  if (subject === "root") return fromRoot ? `root renamed from ${fromRoot}` : `root ${kind}`;
  const ends =
    kind === "constraint" ? [fromConstraint ?? from, toConstraint ?? to] : [from ?? fromConstraint, to ?? toConstraint];
  const versions = unique(ends.filter((end) => end !== undefined).map((end) => end || "any")).join(" → ");
  return `${subject === "provider" ? shortName(address) : address} ${versions} (${kind}${fromAddress ? `, was ${fromAddress}` : ""})`;
}
