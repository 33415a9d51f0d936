import semver from "semver";
import { unique } from "../../common/collections.js";
import { engineOf } from "../../terraform/provider-address.js";
import { collectNotes, type CollectedNotes } from "../changelog/collect.js";
import { repositoryOf, type GitHubNotes } from "../changelog/github.js";
import { parseEntries, plainText } from "../changelog/parse.js";
import type { VersionedEntry } from "../changelog/rank.js";
import { attempt, RequestFailure } from "../../net/failure.js";
import { providerName, type RegistryClient } from "../../registry/client.js";
import { versionDetails } from "../../registry/details.js";
import { upgradeGuide } from "./guide.js";

/** A version that a change selects. */
export interface Target {
  /** `host/namespace/type`. */
  provider: string;
  /** Null where the provider is new, or was not pinned. */
  from: string | null;
  to: string;
}

/** What is published about a target, whichever root it is for. */
export interface ReleaseFacts {
  publishedAt?: Date;
  /** The registry gave its list of versions, and the target is not on it. */
  unlisted: boolean;
  /** Ascending. */
  laterPatches: string[];
  warnings: string[];
  /** The entries after `from`, up to and including `to`. */
  entries: VersionedEntry[];
  laterEntries: VersionedEntry[];
  /** Versions for which the makers wrote no notes. */
  undocumented: string[];
  url?: string;
  upgradeGuide?: string;
  /** What could not be found out, and why. */
  failures: { subject: "later patches" | "age" | "release notes"; failure: RequestFailure }[];
}

export async function lookUpRelease(
  registry: RegistryClient,
  github: GitHubNotes,
  target: Target,
): Promise<ReleaseFacts> {
  const { provider, from, to } = target;
  const failures: ReleaseFacts["failures"] = [];
  const isMajor = from !== null && semver.major(to) > semver.major(from);
  const usualRepository = usualRepositoryOf(provider);
  const [listReply, detailsReply] = await Promise.all([
    attempt(registry.versions(provider, to)),
    attempt(versionDetails(registry, provider, to, isMajor)),
    // Asked for now, so that a slow registry does not use up the changelog's share of the deadline.
    usualRepository && isUpgrade(target) && attempt(github.changelog(usualRepository, to)),
  ]);
  const list = listReply instanceof RequestFailure ? undefined : listReply;
  const details = detailsReply instanceof RequestFailure ? undefined : detailsReply;
  const listed = list?.versions.filter((version) => semver.valid(version));
  const unlisted = listed !== undefined && !listed.includes(to);
  if (listReply instanceof RequestFailure) failures.push({ subject: "later patches", failure: listReply });
  if (!details?.publishedAt && !unlisted) {
    const isSilent = !(detailsReply instanceof RequestFailure) || (list && detailsReply.kind === "not-found");
    const failure = isSilent
      ? new RequestFailure("not-found", "The registry gives no date for it.", "Check its age yourself.")
      : detailsReply;
    failures.push({ subject: "age", failure });
  }

  const isPassed = (version: string): boolean => from !== null && semver.gt(version, from) && semver.lte(version, to);
  const isLaterPatch = (version: string): boolean =>
    semver.gt(version, to) &&
    semver.lt(version, `${semver.major(to)}.${semver.minor(to) + 1}.0-0`) &&
    !semver.prerelease(version);
  const wanted = listed
    ? unique([...listed.filter((version) => !semver.prerelease(version)), to]).filter(
        (version) => isPassed(version) || isLaterPatch(version),
      )
    : [to];

  const source = repositoryOf(details?.source);
  const repository = source && source.toLowerCase() !== usualRepository?.toLowerCase() ? source : usualRepository;
  let notes: CollectedNotes | undefined;
  if (wanted.length && repository) {
    notes = await collectNotes(github, repository, wanted, listed ? [] : majorsBetween(from ?? to, to));
    if (notes.failure) failures.push({ subject: "release notes", failure: notes.failure });
  } else if (wanted.length) {
    const failure = failures.find(({ failure }) => failure.kind !== "not-found")?.failure;
    const unknown = new RequestFailure(
      "not-found",
      "The registry names no GitHub repository for it.",
      "Read its notes yourself.",
    );
    failures.push({ subject: "release notes", failure: failure ?? unknown });
  }

  const releases = [...(notes?.releases.values() ?? [])].sort((a, b) => semver.compare(a.version, b.version));
  // The registry knows what was released: a changelog's heading can be early, or still say "Unreleased".
  const released = listed ?? releases.filter(({ unreleased }) => !unreleased).map(({ version }) => version);
  const laterPatches = semver.sort(unique(released.filter(isLaterPatch)));
  const entriesOf = (keep: (version: string) => boolean): VersionedEntry[] =>
    releases
      .filter(({ version }) => keep(version))
      .flatMap(({ version, body }) => parseEntries(body).map((entry) => ({ ...entry, version })));
  return {
    publishedAt: details?.publishedAt,
    unlisted,
    laterPatches,
    warnings: unique([...(list?.warnings ?? []), ...(details?.warnings ?? [])].map(plainText)),
    entries: entriesOf(isPassed),
    laterEntries: entriesOf((version) => laterPatches.includes(version)),
    undocumented: notes && !notes.failure ? semver.sort(notes.missing) : [],
    url: (notes?.releases.get(to) ?? releases.at(-1))?.url,
    upgradeGuide: isMajor ? upgradeGuide(to, details, notes) : undefined,
    failures,
  };
}

function isUpgrade({ from, to }: Target): boolean {
  return from !== null && semver.gt(to, from);
}

/** Both public registries publish from a repository of this name. A private provider's name is never sent to GitHub. */
function usualRepositoryOf(provider: string): string | undefined {
  const { namespace, type } = providerName(provider);
  return engineOf(provider) ? `${namespace}/terraform-provider-${type}` : undefined;
}

function majorsBetween(from: string, to: string): number[] {
  const last = semver.major(to);
  const length = Math.min(Math.max(last - semver.major(from), 0) + 1, 10);
  return Array.from({ length }, (_, index) => last - index);
}
