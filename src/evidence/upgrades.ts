// Finds facts for each provider upgrade, bundled or from a live probe, and says what they leave unchecked.
import type { RootDiff } from "../changes/diff.js";
import {
  describeChoice,
  isVersionChange,
  type ProviderChange,
  type ProviderState,
  releaseOf,
} from "../changes/providers.js";
import { groupBy, unique } from "../common/collections.js";
import type { Gap } from "../common/result.js";
import { questionsFor, refusals, type ValidationQuestion } from "../impact/given.js";
import { type ProviderSubject, subjectsOf } from "../impact/subjects.js";
import type { ImpactReport } from "../impact/types.js";
import { judgeUpgrade } from "../impact/upgrade.js";
import type { Run } from "../net/run.js";
import { bundledFacts } from "../providers/facts/bundled.js";
import type { ProviderFacts } from "../providers/facts/types.js";
import { mayProbe } from "../providers/permission.js";
import { predatesSources } from "../terraform/core.js";
import { shortName } from "../terraform/provider-address.js";
import { explainShortfall, type Unexamined } from "./shortfalls.js";

export interface ExaminedUpgrade {
  /** Undefined where nothing was compared. */
  report?: ImpactReport;
  /** The facts that the report rests on. */
  facts?: ProviderFacts;
  /** Why it is not all of it, in a few words. */
  shortfall?: string;
}

interface Upgrade extends ExaminedUpgrade {
  diff: RootDiff;
  change: ProviderChange;
  before: ProviderState;
  after: ProviderState;
  subjects: ProviderSubject[];
}

/** With `probesOnlyNamed`, no binary runs that the user has not named. */
export async function examineUpgrades(
  diffs: RootDiff[],
  run: Run,
  probesOnlyNamed = false,
): Promise<{ upgrades: Map<ProviderChange, ExaminedUpgrade>; gaps: Gap[] }> {
  const upgrades = new Map<ProviderChange, ExaminedUpgrade>();
  const gaps: Gap[] = [];
  const sameMove = ({ before, after }: Upgrade): string =>
    [before, after].map((state) => `${state.address} ${releaseOf(state)?.text ?? describeChoice(state)}`).join();
  for (const group of groupBy(diffs.flatMap(upgradesIn), sameMove).values()) {
    const [{ before, after }] = group;
    // Two publishers' version numbers have nothing to do with one another.
    const isOnePublisher = shortName(before.address) === shortName(after.address);
    if (isOnePublisher && releaseOf(after) && releaseOf(before)?.text === releaseOf(after)?.text) {
      for (const { change } of group) upgrades.set(change, {});
      continue;
    }
    const bundle = isOnePublisher ? bundledFacts(shortName(after.address)) : undefined;
    for (const upgrade of group) judge(upgrade, bundle);

    const permission = isOnePublisher ? mayProbe(after.address, run.options.probe) : "no";
    const isAllowed = permission === "named" || (permission === "default" && !probesOnlyNamed);
    const open = !isAllowed
      ? []
      : group.filter(({ report }) => permission === "named" || !report || report.lacks.length);
    const failure = open.length && releaseOf(before) && releaseOf(after) ? await probe(open, bundle, run) : undefined;
    for (const upgrade of group) {
      const { diff, change, report, facts } = upgrade;
      const unexamined: Unexamined = {
        before,
        after,
        report,
        isAllowed,
        failure: open.includes(upgrade) ? failure : undefined,
      };
      const { shortfall, found } = explainShortfall(unexamined, run.options);
      upgrades.set(change, { report, facts, shortfall });
      gaps.push(...found.map((gap) => ({ ...gap, roots: [diff.head.path] })));
    }
  }
  return { upgrades, gaps };
}

function upgradesIn(diff: RootDiff): Upgrade[] {
  return diff.providers.flatMap((change) => {
    const { before, after } = change;
    const isOtherPublisher = before && after && shortName(before.address) !== shortName(after.address);
    // Before 0.13 a provider had no address, so naming its source for the first time changes nothing.
    const moves =
      diff.isPreview ?? (isVersionChange(change) || (isOtherPublisher && !(diff.base && predatesSources(diff.base))));
    return before && after && moves
      ? [{ diff, change, before, after, subjects: subjectsOf(diff.head, after.address) }]
      : [];
  });
}

function judge(upgrade: Upgrade, facts: ProviderFacts | undefined): void {
  upgrade.facts = facts;
  upgrade.report = facts && judgeUpgrade(upgrade.diff, upgrade.before, upgrade.after, upgrade.subjects, facts);
}

/** Judges these again on what the two binaries say. All of them make the same move. */
async function probe(group: Upgrade[], bundle: ProviderFacts | undefined, run: Run): Promise<Gap | undefined> {
  const address = group[0]?.after.address ?? "";
  // The other registry's hashes belong to other builds.
  const release = (states: ProviderState[]): { version: string; hashes: string[] } => ({
    version: states.map(releaseOf)[0]?.text ?? "",
    hashes: unique(states.flatMap(({ entry }) => (entry?.address === address ? entry.hashes : []))),
  });
  let questions: ValidationQuestion[][] = [];
  const { probeLive } = await import("../providers/probe/live.js");
  const request = {
    ...{
      address,
      bundle,
      from: release(group.map(({ before }) => before)),
      to: release(group.map(({ after }) => after)),
    },
    types: unique(["provider" as const, ...group.flatMap(({ subjects }) => subjects.flatMap(({ key }) => key ?? []))]),
    blocks: () => (questions = group.map(({ diff, subjects }) => questionsFor(diff, subjects))).flat(),
  };
  const result = await probeLive(request, run);
  if ("gap" in result) return result.gap;
  let next = 0;
  group.forEach((upgrade, index) => {
    const asked = questions[index] ?? [];
    const answers = result.rejections.slice(next, (next += asked.length));
    const earlier = upgrade.report?.impacts.filter(({ worksOn }) => worksOn) ?? [];
    judge(upgrade, result.facts);
    const { report } = upgrade;
    if (!report) return;
    report.impacts.push(...earlier, ...refusals(asked, answers, report.impacts));
    report.isValidated = true;
    const unanswered = asked.filter((_, at) => !answers[at]).map(({ subject }) => subject.block.labels[0] ?? "");
    if (unanswered.length) report.lacks.push({ kind: "validation", types: unique(unanswered) });
  });
  return undefined;
}
