// A root that is gone may live on, in a new root or as a module, at other versions than it had.
import { groupBy, unique } from "../common/collections.js";
import { parentOf } from "../common/paths.js";
import type { Gap } from "../common/result.js";
import { code, listOf } from "../common/wording.js";
import type { Configuration } from "../terraform/configuration.js";
import { shortName } from "../terraform/provider-address.js";
import { admits } from "../terraform/range.js";
import type { Repository, Root } from "../terraform/repository.js";
import type { RootDiff } from "./diff.js";
import { describeChoice, providerStates } from "./providers.js";
import { addressesOf } from "./renames.js";

interface Candidate {
  base?: Configuration;
  head: Configuration;
  isRoot: boolean;
}

export function upgradesAmongHeirs(
  removed: Root[],
  diffs: RootDiff[],
  changed: string[],
  [before, after]: [Repository, Repository],
): Gap[] {
  if (!removed.length) return [];
  const others = unique(changed.map(parentOf))
    .filter((path) => after.directories.has(path) && !after.layout.isExcluded(path) && !after.rootAt(path))
    .map((path) => ({
      base: before.directories.has(path) ? before.configurationAt(path) : undefined,
      head: after.configurationAt(path),
      isRoot: false,
    }));
  const gains = [...diffs.map((diff) => ({ ...diff, isRoot: true })), ...others].flatMap((candidate: Candidate) => {
    const had = new Set(candidate.base && addressesOf(candidate.base));
    return addressesOf(candidate.head).flatMap((address) => (had.has(address) ? [] : { address, candidate }));
  });
  const byAddress = groupBy(gains, ({ address }) => address);
  return removed.flatMap((old): Gap[] => {
    const gainers = unique(
      addressesOf(old).flatMap((address) => byAddress.get(address)?.map((gain) => gain.candidate) ?? []),
    );
    const heirs = gainers.filter((candidate) => hasOtherVersions(old, candidate));
    if (!heirs.length) return [];
    const message = `${code(old.path)} is no longer a root, and some of what it declared is now in ${listOf(heirs.map(({ head }) => code(head.path)))}, under other provider versions. That upgrade was not checked. Move and upgrade in separate pull requests.`;
    return [{ code: "unread-change", message, roots: heirs.flatMap(({ head, isRoot }) => (isRoot ? head.path : [])) }];
  });
}

function hasOtherVersions(old: Root, { head, isRoot }: Candidate): boolean {
  const formers = new Map(providerStates(old).map((state) => [shortName(state.address), state]));
  return providerStates(head).some((state) => {
    const former = formers.get(shortName(state.address));
    // A module's range selects nothing. It only tells where it shuts out what ran.
    if (former && !isRoot && !state.entry) return former.version !== undefined && !admits(state.terms, former.version);
    return former !== undefined && describeChoice(former) !== describeChoice(state);
  });
}
