import {
  type BareChange,
  describeModuleChange,
  describeProviderChange,
  otherChanges,
  removalOf,
} from "../changes/diff.js";
import type { Survey } from "../changes/survey.js";
import { groupBy, unique } from "../common/collections.js";
import { type Change, type Finding, type Gap, isIntroduced, needsAttention, type Risk } from "../common/result.js";
import type { Evidence } from "../evidence/gather.js";
import { catalog } from "../rules/catalog.js";
import { lowest } from "../terraform/range.js";
import { outermost, type RemoteCall } from "../terraform/remote-call.js";
import type { Version } from "../terraform/version.js";
import { type Examined, moduleCoverage, NOTHING_MOVES, otherCoverage, providerCoverage } from "./coverage.js";
import { fingerprintOf } from "./findings.js";
import { type Observation, SEVERITIES } from "./observations.js";

const RISKS: Risk[] = ["none", "low", "medium", "high"];
const RISK_OF_SEVERITY = { error: "high", warning: "medium", notice: "none" } as const;
const MAX_REASONS = 2;

/** What decides a change's risk beside its findings and its coverage. */
interface VersionStep {
  isMajor?: boolean;
  from?: Version;
  to?: Version;
  /** A request about it failed, and what it would have shown must not count as nothing. */
  hadOutage?: boolean;
  caution?: string;
}

export function rateChanges(
  { diffs, removed, supposed }: Survey,
  observations: Observation[],
  evidence: Evidence,
): Change[] {
  // Accepting an upgrade lets it through. It does not make it safer.
  const counted = observations.filter((observation) => isIntroduced(observation) || observation.status === "accepted");
  const byRoot = groupBy(counted, ({ root }) => root);
  const listed = (change: BareChange, about: Observation[]): BareChange =>
    supposed?.mode === "outdated" ? { ...change, findings: unique(about.map(fingerprintOf)) } : change;
  const inRoots = diffs.flatMap((diff) => {
    const own: Observation[] = byRoot.get(diff.head) ?? [];
    const { path } = diff.head;
    const providers = diff.providers.map((change) => {
      const { address, before, after, move } = change;
      const about = own.filter(({ rule, hit }) => hit.provider === address || catalog[rule].concernsEveryProvider);
      const release = evidence.releases.get(change);
      const [from, to] = [before?.version ?? before?.newest, after?.version ?? after?.newest];
      const step = { isMajor: move === "major", from, to, hadOutage: release?.failed, caution: release?.caution };
      return rate(
        listed(describeProviderChange(path, change), about),
        about,
        providerCoverage(change, diff, evidence),
        step,
      );
    });
    const modules = diff.modules.map((change) => {
      const { call } = change.after;
      const isOurs = (other?: RemoteCall): boolean =>
        other !== undefined && (other === call || outermost(other) === call);
      const about = own.filter(({ hit }) => hit.address === call.address || isOurs(hit.call));
      const [from, to] = [change.before, change.after].map(
        ({ version, terms }) => version ?? (terms.length ? lowest(terms) : undefined),
      );
      return rate(listed(describeModuleChange(path, change), about), about, moduleCoverage(change, diff, evidence), {
        isMajor: change.kind === "major",
        from,
        to,
      });
    });
    return [...providers, ...modules, ...otherChanges(diff).map((bare) => rate(bare, [], otherCoverage(bare), {}))];
  });
  return [...inRoots, ...removed.flatMap(removalOf).map((bare) => rate(bare, [], NOTHING_MOVES, {}))];
}

function rate(change: BareChange, about: Observation[], { coverage, words }: Examined, step: VersionStep): Change {
  const { from, to, hadOutage, caution } = step;
  const isMajor = step.isMajor || (from !== undefined && to !== undefined && to.major > from.major);
  const isZeroMinor = from?.major === 0 && to?.major === 0 && to.minor > from.minor;
  const least =
    coverage !== "full" && isMajor ? "high" : coverage !== "full" || isZeroMinor || hadOutage ? "medium" : "low";
  const risk = highest([least, ...about.map(({ severity }) => RISK_OF_SEVERITY[severity])]) as Change["risk"];
  const reasons = [...reasonsOf(about).filter((reason) => !caution?.startsWith(reason)), ...(caution ? [caution] : [])];
  const said =
    coverage === "full"
      ? [
          ...(reasons.length ? reasons : [isZeroMinor ? "a 0.x minor may break" : "", words]),
          hadOutage ? "a request failed" : "",
        ]
      : [...reasons, `${coverage === "none" ? "not checked" : "partly checked"}: ${words}`];
  return { ...change, risk, coverage, why: said.filter(Boolean).join("; ") };
}

/** The worst few things that the findings say of a change. */
function reasonsOf(about: Observation[]): string[] {
  const weight = ({ rule, severity }: Observation): number =>
    4 * SEVERITIES.indexOf(severity) +
    2 * Number(catalog[rule].comesFirst ?? false) +
    Number(catalog[rule].acceptable ?? false);
  const serious = about.filter(({ severity }) => severity !== "notice").sort((a, b) => weight(b) - weight(a));
  return Array.from(
    groupBy(serious, ({ rule }) => rule),
    ([rule, hits]) =>
      catalog[rule].reason?.(
        unique(hits.map(({ hit }) => hit.address)).length,
        hits.some(({ hit }) => !hit.severity),
      ),
  )
    .filter((reason) => reason !== undefined)
    .slice(0, MAX_REASONS);
}

export function overallRisk(changes: Change[], findings: Finding[], gaps: Gap[]): Risk {
  return highest([
    ...changes.map(({ risk }) => risk),
    ...findings.filter(needsAttention).map(({ severity }) => RISK_OF_SEVERITY[severity]),
    gaps.some(({ code }) => code === "unread-change") ? "medium" : "none",
  ]);
}

function highest(risks: Risk[]): Risk {
  return RISKS.findLast((risk) => risks.includes(risk)) ?? "none";
}
