import type { RootDiff } from "../../changes/diff.js";
import { describeChoice, type ProviderChange, quoteChoice } from "../../changes/providers.js";
import { groupBy, unique } from "../../common/collections.js";
import type { Run } from "../../net/run.js";
import type { Gap, ReleaseNotes } from "../../common/result.js";
import { code, listOf } from "../../common/wording.js";
import { shortName } from "../../terraform/provider-address.js";
import type { Root } from "../../terraform/repository.js";
import type { VersionedEntry } from "../changelog/rank.js";

/** A change that selects a version, and the roots that make it. */
export interface Selection {
  changes: [ProviderChange, ...ProviderChange[]];
  roots: Root[];
  /** "`hashicorp/dns` 3.3.0". */
  label: string;
}

/** What is published about the version that a change selects in one root. */
interface SelectedRelease {
  publishedAt?: Date;
  /** Ascending. */
  laterPatches: string[];
  /** The entries of those patches that fix the provider itself or a type that the root uses, oldest first. */
  fixes: VersionedEntry[];
  /** A few words for the table of changes, on trouble that has no rule of its own. The notes say more. */
  caution?: string;
}

export interface ReleaseEvidence {
  releases: Map<ProviderChange, SelectedRelease>;
  notes: ReleaseNotes[];
  gaps: Gap[];
}

export async function gatherReleases(diffs: RootDiff[], run: Run): Promise<ReleaseEvidence> {
  const selections = selectionsOf(diffs);
  if (selections.length && !run.options.offline) return (await import("./online.js")).lookUpAll(selections, run);
  return { releases: new Map(), notes: [], gaps: selections.length ? [offlineGap(selections)] : [] };
}

function selectionsOf(diffs: RootDiff[]): Selection[] {
  const all = diffs.flatMap(({ base, head, providers }) =>
    providers.flatMap((change) => {
      const { address, before, after, move } = change;
      // Not `isVersionChange`: a provider that is added or first locked selects a release too.
      if (!after || !(move ?? (after.version && after.version.text !== before?.version?.text))) return [];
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

function offlineGap(selections: Selection[]): Gap {
  const labels = unique(selections.map(({ label }) => label));
  return {
    code: "offline",
    message: `The age, later patches and release notes of ${listOf(labels)} were not looked up, because this run is offline.`,
    roots: unique(selections.flatMap(({ roots }) => roots.map(({ path }) => path))),
  };
}
