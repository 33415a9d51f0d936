// The releases that a registry lists, for ranges that no lock holds still.
import type { RootDiff } from "../changes/diff.js";
import { isVersionChange, type ProviderState } from "../changes/providers.js";
import { groupBy, unique } from "../common/collections.js";
import type { Gap } from "../common/result.js";
import { code } from "../common/wording.js";
import { attempt, RequestFailure } from "../net/failure.js";
import type { Run } from "../net/run.js";
import { shortName } from "../terraform/provider-address.js";
import { isOpen, newestAdmitted } from "../terraform/range.js";
import { sortedVersions, type Version } from "../terraform/version.js";

/** Ascending, by provider address. */
export type Published = Map<string, Version[]>;

export async function publishedVersions(address: string, run: Run): Promise<Version[] | RequestFailure> {
  const { RegistryClient } = await import("../registry/client.js");
  const list = await attempt(new RegistryClient(run).versions(address));
  return list instanceof RequestFailure ? list : sortedVersions(list.versions);
}

/**
 * Gives each range that a change moves its `newest`. With `forAll`, it also lists the releases of every provider that a
 * root needs and has not locked.
 */
export async function resolveRanges(
  diffs: RootDiff[],
  run: Run,
  forAll = false,
): Promise<{ published: Published; gaps: Gap[] }> {
  const published: Published = new Map();
  if (run.options.offline) return { published, gaps: [] };
  const ranges = diffs.flatMap(({ head, providers, isPreview }) =>
    providers
      .filter((change) => isPreview ?? isVersionChange(change))
      .flatMap(({ before, after }) => [before, after])
      .filter((state): state is ProviderState => state !== undefined && !state.version)
      .map((state) => ({ state, address: state.address, root: head.path })),
  );
  // Advice on a range that a change brings or opens can then name a real version.
  const unlocked = diffs.flatMap(({ head, providers }) =>
    [...head.providers.values()]
      .filter(({ address }) => !head.lock?.entries.has(address))
      .filter(({ address, terms }) => forAll || (isOpen(terms) && providers.some((each) => each.address === address)))
      .map(({ address }) => ({ state: undefined, address, root: head.path })),
  );
  const gaps = Array.from(
    groupBy([...ranges, ...unlocked], ({ address }) => address),
    async ([address, askers]): Promise<Gap[]> => {
      const versions = await publishedVersions(address, run);
      if (versions instanceof RequestFailure) {
        if (!forAll && !askers.some(({ state }) => state)) return [];
        const message = `The releases of ${code(shortName(address))} could not be listed, so it is not known which one its range selects. ${versions.message} ${versions.remedy}`;
        return [{ code: "request-failed", message, roots: unique(askers.map(({ root }) => root)) }];
      }
      published.set(address, versions);
      for (const { state } of askers) if (state) state.newest = newestAdmitted(state.terms, versions);
      return [];
    },
  );
  return { published, gaps: (await Promise.all(gaps)).flat() };
}
