import semver from "semver";
import { unique } from "../../common/collections.js";
import { code } from "../../common/wording.js";
import { engineOf, shortName } from "../../terraform/provider-address.js";
import { parseVersion } from "../../terraform/version.js";
import { collectNotes } from "../changelog/collect.js";
import { repositoryOf, type GitHubNotes } from "../changelog/github.js";
import { parseEntries, plainText } from "../changelog/parse.js";
import type { VersionedEntry } from "../changelog/rank.js";
import { attempt, RequestFailure, RETRY_LATER, unlessMissing } from "../../net/failure.js";
import { providerName, type RegistryClient } from "../../registry/client.js";
import { versionDetails } from "../../registry/details.js";
import type { Tracker, TrackerIssue } from "../tracker/issues.js";
import { upgradeGuide } from "./guide.js";

/** A version that a change selects. */
export interface ReleaseTarget {
  /** `host/namespace/type`. */
  provider: string;
  /** Null where the provider is new, or was not pinned. */
  from: string | null;
  to: string;
}

export const SUBJECTS = ["age", "later patches", "release notes", "reported faults"] as const;

/** What is published about a target, whichever root it is for. */
export interface ReleaseFacts {
  publishedAt?: Date;
  /** The registry gave its list of versions, and the target is not on it. */
  unlisted: boolean;
  /** What can be installed: the registry's list, or failing that the changelog's. Ascending. */
  released: string[];
  /** Every version that either names. */
  releases: Set<string>;
  /** Ascending. */
  laterPatches: string[];
  warnings: string[];
  /** The entries after `from`, up to and including `to`. */
  entries: VersionedEntry[];
  /** Those of `to` and of every later release, oldest first. */
  sinceEntries: VersionedEntry[];
  /** By version, where people can read its notes. */
  urls: Map<string, string>;
  /** Versions for which the makers wrote no notes. */
  undocumented: string[];
  upgradeGuide?: string;
  issues: TrackerIssue[];
  /** The requests that failed. That a service has nothing to say is no failure. */
  failures: { subject: (typeof SUBJECTS)[number]; failure: RequestFailure }[];
}

export interface ReleaseServices {
  registry: RegistryClient;
  github: GitHubNotes;
  tracker: Tracker;
}

export async function lookUpRelease(services: ReleaseServices, target: ReleaseTarget): Promise<ReleaseFacts> {
  const { registry, github, tracker } = services;
  const { provider, from, to } = target;
  const isMajor = from !== null && semver.major(to) > semver.major(from);
  const usualRepository = usualRepositoryOf(provider);
  const [listReply, detailsReply] = await Promise.all([
    attempt(listedVersions(registry, provider, to)),
    attempt(unlessMissing(versionDetails(registry, provider, to, isMajor))),
    // Asked for now, so that a slow registry does not hold the changelog up.
    usualRepository && attempt(github.changelog(usualRepository, to)),
  ]);
  const list = listReply instanceof RequestFailure ? undefined : listReply;
  const details = detailsReply instanceof RequestFailure ? undefined : detailsReply;
  const listed = list?.versions;

  const isPassed = (version: string): boolean => from !== null && semver.gt(version, from) && semver.lte(version, to);
  const isLaterPatch = (version: string): boolean =>
    semver.gt(version, to) &&
    semver.lt(version, `${semver.major(to)}.${semver.minor(to) + 1}.0-0`) &&
    !semver.prerelease(version);
  const others = (listed ?? []).filter(
    (version) => !semver.prerelease(version) && (isPassed(version) || isLaterPatch(version)),
  );
  const wanted = unique([...others, to]);

  const source = repositoryOf(details?.source);
  const repository = source && source.toLowerCase() !== usualRepository?.toLowerCase() ? source : usualRepository;
  const [notes, reading] = repository
    ? await Promise.all([
        collectNotes(github, repository, wanted, listed ? [] : majorsBetween(from ?? to, to)),
        tracker.issuesSince(repository, details?.publishedAt),
      ])
    : [];

  const documented = [...(notes?.releases.values() ?? [])].sort((a, b) => semver.compare(a.version, b.version));
  // The registry knows what was released: a changelog's heading can be early, or still say "Unreleased".
  const released = listed ?? documented.filter(({ unreleased }) => !unreleased).map(({ version }) => version);
  const entriesOf = (keep: (version: string) => boolean): VersionedEntry[] =>
    documented
      .filter(({ version }) => keep(version))
      .flatMap(({ version, body }) => parseEntries(body).map((entry) => ({ ...entry, version })));
  const replies = {
    age: detailsReply,
    "later patches": listReply,
    // A private registry's details are the only way to its provider's repository.
    "release notes": repository ? notes?.failure : detailsReply,
    "reported faults": repository ? reading?.failure : detailsReply,
  };
  return {
    publishedAt: details?.publishedAt,
    unlisted: listed !== undefined && !listed.includes(to),
    released,
    releases: new Set([to, ...released, ...documented.map(({ version }) => version)]),
    laterPatches: released.filter(isLaterPatch),
    warnings: unique([...(list?.warnings ?? []), ...(details?.warnings ?? [])].map(plainText)),
    entries: entriesOf(isPassed),
    sinceEntries: entriesOf((version) => semver.gte(version, to)),
    urls: new Map(documented.map(({ version, url }) => [version, url])),
    undocumented: notes?.failure ? [] : semver.sort(notes?.missing ?? wanted),
    upgradeGuide: isMajor ? upgradeGuide(to, details, notes) : undefined,
    issues: reading?.issues ?? [],
    failures: SUBJECTS.flatMap((subject) => {
      const failure = replies[subject];
      return failure instanceof RequestFailure ? [{ subject, failure }] : [];
    }),
  };
}

/** Ascending. A list on disk that lacks `wanted` is never the answer, since it may predate that release. */
async function listedVersions(
  registry: RegistryClient,
  provider: string,
  wanted: string,
): Promise<{ versions: string[]; warnings: string[] }> {
  const { versions, warnings } = await registry.versions(provider, wanted);
  const valid = unique(versions.flatMap((text) => parseVersion(text)?.order.version ?? []));
  if (valid.length) return { versions: semver.sort(valid), warnings };
  throw new RequestFailure("malformed", `The registry lists no version of ${code(shortName(provider))}.`, RETRY_LATER);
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
