import type { RootDiff } from "../../changes/diff.js";
import { describeChoice, quoteChoice, releaseOf } from "../../changes/providers.js";
import { groupBy, unique } from "../../common/collections.js";
import type { Run } from "../../net/run.js";
import type { Gap } from "../../common/result.js";
import { code, listOf } from "../../common/wording.js";
import { shortName } from "../../terraform/provider-address.js";
import type { ReleaseEvidence, ReleaseSelection } from "./types.js";

export type { ReleaseEvidence } from "./types.js";

export async function gatherReleases(diffs: RootDiff[], run: Run): Promise<ReleaseEvidence> {
  const selections = selectionsOf(diffs);
  if (selections.length && !run.options.offline) return (await import("./online.js")).lookUpAll(selections, run);
  return { releases: new Map(), notes: [], gaps: selections.length ? [offlineGap(selections)] : [] };
}

function selectionsOf(diffs: RootDiff[]): ReleaseSelection[] {
  const all = diffs.flatMap(({ base, head, providers }) =>
    providers.flatMap((change) => {
      const { address, before, after, move } = change;
      // Not `isVersionChange`: a provider that is added or first locked selects a release too.
      const [from, to] = [before && releaseOf(before), after && releaseOf(after)];
      if (!after || !(move ?? (to && to.text !== from?.text))) return [];
      const label = `${code(shortName(address))} ${quoteChoice(after)}`;
      const key = [address, base && before && describeChoice(before), describeChoice(after)].join("\n");
      return [{ change, root: head, label, key }];
    }),
  );
  return Array.from(groupBy(all, ({ key }) => key).values(), ([first, ...rest]) => ({
    changes: [first.change, ...rest.map(({ change }) => change)],
    roots: [first.root, ...rest.map(({ root }) => root)],
    label: first.label,
  }));
}

function offlineGap(selections: ReleaseSelection[]): Gap {
  const labels = unique(selections.map(({ label }) => label));
  return {
    code: "offline",
    message: `The age, later patches, release notes and reported faults of ${listOf(labels)} were not looked up, because this run is offline.`,
    roots: unique(selections.flatMap(({ roots }) => roots.map(({ path }) => path))),
  };
}
