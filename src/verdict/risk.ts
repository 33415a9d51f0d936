import { type BareChange, describeProviderChange, otherChanges, removalOf } from "../changes/diff.js";
import type { ProviderChange } from "../changes/providers.js";
import type { Survey } from "../changes/survey.js";
import { groupBy, unique } from "../common/collections.js";
import { type Change, type Finding, isIntroduced, needsAttention, type Risk } from "../common/result.js";
import { count } from "../common/wording.js";
import type { Evidence } from "../evidence/gather.js";
import type { ImpactReport } from "../impact/types.js";
import { isFullyRead } from "../terraform/configuration.js";
import type { Root } from "../terraform/repository.js";
import type { Observation } from "./observations.js";

const RISKS: Risk[] = ["none", "low", "medium", "high"];
const RISK_OF_SEVERITY = { error: "high", warning: "medium", notice: "none" } as const;

/** What a rule's hits say of a change, given how many resources they name. The first that apply are shown. */
const REASONS: [rule: string, reason: (amount: number, isSure: boolean) => string][] = [
  ["upgrade-replaces", (amount, isSure) => `${isSure ? "replaces" : "may replace"} ${count(amount, "resource")}`],
  ["plan-replaces", (amount) => `the plan replaces ${count(amount, "resource")}`],
  ["upgrade-breaks", (amount, isSure) => `${isSure ? "breaks" : "may break"} ${count(amount, "block")}`],
  ["known-bad-release", () => "known bad release"],
  ["lock-hash-changed", () => "no old hash remains"],
  ["lock-version-mismatch", () => "the lock is outside the constraint"],
  ["lock-removed", () => "the lock file is deleted"],
  ["lock-missing", () => "no lock file"],
  ["lock-entry-missing", () => "not in the lock"],
  ["provider-source-changed", () => "another publisher"],
  ["upgrade-changes-default", (amount) => `changes defaults in ${count(amount, "resource")}`],
  ["release-has-fix", () => "a later patch has fixes"],
  ["release-too-new", () => "released very recently"],
  ["provider-downgrade", () => "newer state may not load"],
  ["lock-hashes-dropped", () => "loses platforms"],
  ["constraint-loose", () => "loose constraint"],
  ["constraint-missing", () => "no constraint"],
];

export function rateChanges(
  { diffs, removed }: Survey,
  observations: Observation[],
  { impacts, releases }: Evidence,
): Change[] {
  // Accepting an upgrade lets it through. It does not make it safer.
  const counted = observations.filter((observation) => isIntroduced(observation) || observation.status === "accepted");
  const byRoot = groupBy(counted, ({ root }) => root);
  const inRoots = diffs.flatMap((diff) => {
    const own: Observation[] = byRoot.get(diff.head) ?? [];
    const providers = diff.providers.map((change): Change => {
      const isAbout = ({ rule, hit }: Observation): boolean =>
        hit.provider === change.address || rule === "lock-removed" || rule === "lock-missing";
      const bare = describeProviderChange(diff.head.path, change);
      const { risk, why } = rateProvider(change, diff.head, own.filter(isAbout), impacts.get(change));
      return { ...bare, risk, why: [releases.get(change)?.caution, why].filter(Boolean).join("; ") };
    });
    const others = otherChanges(diff).map((bare) =>
      rateOther(
        bare,
        own.filter(({ hit }) => hit.address === bare.address),
      ),
    );
    return [...providers, ...others];
  });
  return [...inRoots, ...removed.flatMap(removalOf).map((bare) => rateOther(bare, []))];
}

function rateProvider(
  { move, after }: ProviderChange,
  root: Root,
  about: Observation[],
  report?: ImpactReport,
): Pick<Change, "risk" | "why"> {
  const isUnchecked = move === "major" && !report?.isComplete;
  const isZeroMinor = move === "minor" && after?.version?.major === 0;
  const reasons = REASONS.flatMap(([rule, reason]) => {
    const hits = about.filter((observation) => observation.rule === rule && observation.severity !== "notice");
    const amount = unique(hits.map(({ hit }) => hit.address)).length;
    return amount
      ? [
          reason(
            amount,
            hits.some(({ hit }) => !hit.severity),
          ),
        ]
      : [];
  });
  const why =
    reasons.slice(0, 2).join("; ") ||
    (isZeroMinor && !report ? "a 0.x minor may break" : coverageOf(root, move !== undefined, report));
  return { risk: riskOf(about, isUnchecked ? "high" : isZeroMinor ? "medium" : "low"), why };
}

function coverageOf(root: Root, moves: boolean, report?: ImpactReport): string {
  if (!report?.isComplete)
    return !moves ? "" : report?.checkedTypes ? "only partly checked" : "not checked against provider facts";
  const outcome = report.impacts.length ? "only notices" : "nothing you use changed";
  return `checked ${count(report.checkedTypes, "resource type")}; ${outcome}${isFullyRead(root) ? "" : " in what could be read"}`;
}

function rateOther(change: BareChange, about: Observation[]): Change {
  const isZeroMinor = change.subject === "module" && change.kind === "minor" && /^v?0\./.test(change.to ?? "");
  return {
    ...change,
    risk: riskOf(about, isZeroMinor ? "medium" : "low"),
    why: change.subject === "module" ? "remote module, not read" : "",
  };
}

function riskOf(about: Observation[], least: Change["risk"]): Change["risk"] {
  return highest([least, ...about.map(({ severity }) => RISK_OF_SEVERITY[severity])]) as Change["risk"];
}

export function overallRisk(changes: Change[], findings: Finding[]): Risk {
  const counted = findings.filter(needsAttention);
  return highest([...changes.map(({ risk }) => risk), ...counted.map(({ severity }) => RISK_OF_SEVERITY[severity])]);
}

function highest(risks: Risk[]): Risk {
  return RISKS.findLast((risk) => risks.includes(risk)) ?? "none";
}
