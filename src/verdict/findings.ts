// Joins observations into findings: one cause is one finding that lists its roots.
import { createHash } from "node:crypto";
import { byText, groupBy, unique } from "../common/collections.js";
import { type FailOn, type Finding, type Intent, isIntroduced, type Proposal, type Status } from "../common/result.js";
import { relockAdvice } from "../common/relock.js";
import { count, shorten } from "../common/wording.js";
import { inRealFile, locationOf, type Position } from "../hcl/source.js";
import { catalog, infoOf } from "../rules/catalog.js";
import { identityOf, type Observation, SEVERITIES } from "./observations.js";

const MAX_RELATED = 20;
const STATUS_ORDER: Record<Status, number> = { new: 0, worsened: 0, accepted: 1, existing: 2, ignored: 3 };

export interface Judging {
  failOn: FailOn;
  isNewLine(position: Position): boolean;
}

export function toFindings(observations: Observation[], judging: Judging): Finding[] {
  const groups = groupBy(
    observations,
    (observation) => identityOf(observation) + (observation.reason === undefined ? "" : observation.status),
  );
  return Array.from(groups.values(), (group) => toFinding(group, judging)).sort(
    (a, b) =>
      Number(b.blocking) - Number(a.blocking) ||
      STATUS_ORDER[a.status] - STATUS_ORDER[b.status] ||
      SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity) ||
      Number(infoOf(b)?.comesFirst ?? false) - Number(infoOf(a)?.comesFirst ?? false) ||
      byText(a.file, b.file) ||
      a.line - b.line,
  );
}

function toFinding(group: [Observation, ...Observation[]], judging: Judging): Finding {
  // An old error in one root must not make a new warning in another one block.
  const introduced = group.filter(isIntroduced);
  const leaders = introduced.length ? introduced : group;
  const lead = leaders.reduce((a, b) => (SEVERITIES.indexOf(b.severity) > SEVERITIES.indexOf(a.severity) ? b : a));
  const { rule, severity, hit, reason, hint } = lead;
  const status =
    introduced.length && group.some((observation) => observation.status !== "new") ? "worsened" : lead.status;
  const roots = unique(group.flatMap(({ root }) => root?.path ?? [])).sort(byText);

  const places = leaders.flatMap((observation) => [observation.hit.at, ...(observation.hit.alsoAt ?? [])]);
  const { source, start } = inRealFile(places.find((place) => judging.isNewLine(place)) ?? hit.at);
  const [file, line] = [source.path, source.lineAt(start)];
  const related = [
    ...(hit.related ?? []),
    ...group.map((observation) => ({ at: observation.hit.at, label: "also here" })),
  ];
  const byPlace = new Map<string, Finding["related"][number]>();
  for (const { at, label } of related) {
    const location = locationOf(at);
    const key = `${location.file}:${location.line}`;
    if (key !== `${file}:${line}` && !byPlace.has(key) && byPlace.size < MAX_RELATED)
      byPlace.set(key, { ...location, label });
  }

  const differs = roots.length > 1 && group.some((observation) => observation.hit.remedy !== hit.remedy);
  const remedy = [
    hit.relock && relockAdvice(roots, hit.relock),
    hit.remedy,
    differs && `Do likewise in the ${count(roots.length - 1, "other root")}.`,
    hint,
  ]
    .filter(Boolean)
    .join(" ");
  const alwaysCounts = catalog[rule].isUnreadable === true && roots.length > 0 && status === "existing";
  const isSevere = judging.failOn !== "never" && SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(judging.failOn);
  const { provider, address, argument, title, problem } = hit;
  return {
    rule,
    severity,
    status,
    file,
    line,
    roots,
    provider,
    address,
    argument,
    title,
    problem,
    remedy,
    reason,
    blocking: isSevere && (introduced.length > 0 || alwaysCounts),
    sourceLine: shorten(source.lineText(start), 200),
    related: [...byPlace.values()],
    fingerprint: fingerprintOf(lead),
    proposals: () => group.flatMap(proposalOf),
    fix: [],
    relock: hit.relock,
  };
}

/** Code scanning stores this. Changing how it is made would reopen every alert. */
export function fingerprintOf(observation: Observation): string {
  return createHash("sha256").update(identityOf(observation)).digest("hex").slice(0, 32);
}

function proposalOf({ rule, hit, root }: Observation): Proposal[] {
  const edits = hit.fix?.() ?? [];
  if (!root || !edits.length) return [];
  const { provider = "", address = "", argument = "" } = hit;
  const kind = catalog[rule].fixIntends;
  const intent: Intent =
    kind === "cap" ? { kind, root: root.path, provider } : { kind: "argument", root: root.path, address, argument };
  return [{ edits, roots: [root.path], intends: kind ? [intent] : [] }];
}
