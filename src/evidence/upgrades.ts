// Finds facts for each upgrade, bundled or from a live probe, and says what they leave unchecked.
import type { RootDiff } from "../changes/diff.js";
import { describeChoice, isVersionChange, type ProviderChange, type ProviderState } from "../changes/providers.js";
import { cached, groupBy, unique } from "../common/collections.js";
import { globMatcher } from "../common/globs.js";
import type { Run } from "../net/run.js";
import type { Gap } from "../common/result.js";
import { code, listOf } from "../common/wording.js";
import { isFullyRead } from "../terraform/configuration.js";
import { shortName } from "../terraform/provider-address.js";
import { bundledFacts } from "../providers/facts/bundled.js";
import type { ProviderFacts } from "../providers/facts/types.js";
import { addEarlierBreaks, analyse, type AnalysisCache } from "../impact/analyse.js";
import { earlierSpans, type Span, spanOf } from "../impact/span.js";
import { type ProviderSubject, subjectsOf } from "../impact/subjects.js";
import type { Impact, ImpactReport } from "../impact/types.js";

export type Impacts = Map<ProviderChange, ImpactReport>;

interface Upgrade {
  diff: RootDiff;
  change: ProviderChange;
  before: ProviderState;
  after: ProviderState;
  subjects: ProviderSubject[];
}

export async function gatherImpact(diffs: RootDiff[], run: Run): Promise<{ impacts: Impacts; gaps: Gap[] }> {
  const impacts: Impacts = new Map();
  const gaps: Gap[] = [];
  const bundles = new Map<string, ProviderFacts | undefined>();
  const cache: AnalysisCache = new Map();
  const sameMove = ({ before, after }: Upgrade): string =>
    [before, after].map((state) => `${state.address} ${describeChoice(state)}`).join();
  for (const group of groupBy(diffs.flatMap(upgradesIn), sameMove).values()) {
    const [{ before, after }] = group;
    const name = shortName(after.address);
    const bundle = cached(bundles, name, () => bundledFacts(name));
    // Two publishers' version numbers have nothing to do with one another.
    const facts = shortName(before.address) === name ? ((await probed(group, bundle, run, gaps)) ?? bundle) : undefined;
    for (const upgrade of group) {
      const note = (message: string): void =>
        void gaps.push({ code: "no-provider-facts", message, roots: [upgrade.diff.head.path] });
      const report = judge(upgrade, facts, cache, note);
      if (report) impacts.set(upgrade.change, report);
    }
  }
  return { impacts, gaps };
}

function upgradesIn(diff: RootDiff): Upgrade[] {
  return diff.providers.flatMap((change) => {
    const { before, after } = change;
    if (!before || !after || !(diff.isPreview ?? isVersionChange(change))) return [];
    return [{ diff, change, before, after, subjects: subjectsOf(diff.head, after.address) }];
  });
}

async function probed(
  group: [Upgrade, ...Upgrade[]],
  bundle: ProviderFacts | undefined,
  run: Run,
  gaps: Gap[],
): Promise<ProviderFacts | undefined> {
  const { address } = group[0].after;
  const states = group.flatMap(({ before, after }) => [before, after]);
  const isAllowed = [address, shortName(address)].some(
    globMatcher(run.options.probe?.map((glob) => glob.toLowerCase()) ?? []),
  );
  if (!isAllowed || states.some(({ version }) => !version)) return undefined;
  // The other registry's hashes belong to other builds.
  const versions = states.map(({ version, entry }) => ({
    version: version?.text ?? "",
    hashes: entry?.address === address ? entry.hashes : [],
  }));
  if (versions.every(({ version }) => bundle?.versions.includes(version))) return undefined;
  const types = unique(group.flatMap(({ subjects }) => subjects.flatMap(({ key }) => key ?? [])));
  const { probeLive } = await import("../providers/probe/live.js");
  const [from, to] = [group[0].before, group[0].after].map((state) => {
    const version = state.version?.text ?? "";
    return { version, hashes: versions.flatMap((other) => (other.version === version ? other.hashes : [])) };
  });
  if (!from || !to) return undefined;
  const result = await probeLive({ address, from, to, types, bundle }, run);
  if ("facts" in result) return result.facts;
  gaps.push({ ...result.gap, roots: group.map(({ diff }) => diff.head.path) });
  return undefined;
}

function judge(
  { diff, before, after, subjects }: Upgrade,
  facts: ProviderFacts | undefined,
  cache: AnalysisCache,
  note: (message: string) => void,
): ImpactReport | undefined {
  const name = shortName(after.address);
  const move = `${code(name)} ${describeChoice(before)} to ${describeChoice(after)}`;
  const remedy =
    before.version && after.version
      ? `Allow a live probe with ${code(`--probe ${name}`)} (the Action's ${code("probe")} input), or review a plan.`
      : "Review a plan.";
  const span = facts && spanOf(before, after, facts.versions);
  if (!facts || !span?.from.near.length || !span.to.near.length) {
    return void note(
      `There are no provider facts for ${move}, so what it breaks or replaces was not checked. ${remedy}`,
    );
  }
  const { impacts, checked, unknown, withoutDefaults } = analyse(diff, subjects, span, facts, cache);
  if (diff.isPreview) {
    const analyseFrom = (earlier: Span): Impact[] => analyse(diff, subjects, earlier, facts, cache).impacts;
    addEarlierBreaks(impacts, earlierSpans(before, span, facts.versions), analyseFrom);
  }
  const types = (names: Set<string>): string => listOf([...names].sort().map(code), 6);
  if (!span.isCovered) {
    const nearest = unique([...span.from.near, ...span.to.near].map(({ text }) => text));
    note(`The provider facts do not cover all of ${move}; the nearest are for ${listOf(nearest)}. ${remedy}`);
  }
  if (unknown.size) note(`The facts for ${move} do not include ${types(unknown)}. Review a plan.`);
  if (withoutDefaults.size)
    note(
      `For ${move}, the defaults of ${types(withoutDefaults)} are unknown, so only their arguments were checked. Review a plan.`,
    );
  const isComplete =
    span.isCovered && !unknown.size && !diff.head.trail.problems.length && (checked.size > 0 || isFullyRead(diff.head));
  return { from: span.from.version.text, to: span.to.version.text, impacts, checkedTypes: checked.size, isComplete };
}
