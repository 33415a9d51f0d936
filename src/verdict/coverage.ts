// How much of a change's effect was examined, in the contract's three grades and in a few words.
import type { BareChange, RootDiff } from "../changes/diff.js";
import type { ModuleChange } from "../changes/modules.js";
import type { ProviderChange } from "../changes/providers.js";
import { unique } from "../common/collections.js";
import type { Change, Coverage, Gap } from "../common/result.js";
import { code, count } from "../common/wording.js";
import type { Evidence } from "../evidence/gather.js";
import { parseConstraint } from "../terraform/constraint.js";
import { highest } from "../terraform/range.js";
import { isRead, outermost, type RemoteCall } from "../terraform/remote-call.js";
import type { Root } from "../terraform/repository.js";

export interface Examined {
  coverage: Coverage;
  /** What was compared, or why not and what would close the gap. It never says that a change is safe. */
  words: string;
}

export const NOTHING_MOVES: Examined = { coverage: "full", words: "" };

export function providerCoverage(change: ProviderChange, { head }: RootDiff, evidence: Evidence): Examined {
  const upgrade = evidence.upgrades.get(change);
  if (!upgrade) return NOTHING_MOVES;
  const { report, shortfall } = upgrade;
  if (!report && !shortfall) return { coverage: "full", words: "both sides select the same release" };
  if (!report) return { coverage: "none", words: shortfall ?? "" };
  const missing =
    shortfall ?? unreadIn(head) ?? (evidence.releases.get(change)?.failed ? "a request failed; run again" : undefined);
  if (missing) return { coverage: "partial", words: missing };
  const { checkedTypes, impacts, isValidated } = report;
  const compared = isValidated ? "schema, defaults and validation" : "schema and defaults";
  const where = checkedTypes
    ? `the ${checkedTypes === 1 ? "type" : `${checkedTypes} types`} you use`
    : "the provider block";
  return {
    coverage: "full",
    words: impacts.length ? `compared ${compared} in ${where}` : `same ${compared} in ${where}`,
  };
}

export function moduleCoverage(change: ModuleChange, { base, head }: RootDiff, evidence: Evidence): Examined {
  const { coverage, resources } = evidence.modules.get(change) ?? { coverage: "none", resources: 0 };
  if (coverage === "full")
    return { coverage, words: `compared inputs, outputs, ${count(resources, "resource")} and requirements` };
  const calls = [change.after.call, change.before.call];
  const unread = [...head.remoteCalls, ...(base?.remoteCalls ?? [])].find(
    (call) => !isRead(call) && (calls.includes(call) || calls.includes(outermost(call))),
  );
  if (!unread) return { coverage, words: "a part could not be worked out; review a plan" };
  const what = calls.includes(unread)
    ? unread === change.after.call
      ? ""
      : "old version "
    : `${code(unread.source.id)} inside `;
  return { coverage, words: `${what}not fetched; ${remedyFor(unread)}` };
}

/** Terraform's own releases are not compared, so only a range that keeps its top has nothing to examine. */
export function otherCoverage({ subject, fromConstraint = "", toConstraint = "" }: BareChange): Examined {
  const topOf = (text: string): string | undefined => highest(parseConstraint(text, "module") ?? [])?.text;
  if (subject !== "core") return NOTHING_MOVES;
  if (topOf(fromConstraint) === topOf(toConstraint)) return { coverage: "full", words: "admits no later release" };
  return { coverage: "none", words: "engine releases are not compared; read the upgrade notes" };
}

export function overallCoverage(changes: Change[], gaps: Gap[]): Coverage {
  const all = (grade: Coverage): boolean => changes.every(({ coverage }) => coverage === grade);
  if (changes.length && all("none")) return "none";
  return all("full") && !gaps.some((gap) => gap.code === "unread-change") ? "full" : "partial";
}

function unreadIn({ remoteCalls, trail, top }: Root): string | undefined {
  const unread = remoteCalls.filter((call) => !isRead(call));
  if (unread[0])
    return `${count(unique(unread.map(({ source }) => source.id)).length, "module")} not read; ${remedyFor(unread[0])}`;
  if (trail.problems.length) return "the configuration cannot be read; mend it";
  if (trail.gaps[0]) return trail.gaps[0].inBrief ?? "a part could not be worked out; review a plan";
  return top.evaluation.isCapped ? "too many instances; review a plan" : undefined;
}

function remedyFor({ remedyInBrief }: RemoteCall): string {
  return remedyInBrief ?? "review a plan";
}
