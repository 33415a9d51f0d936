import semver from "semver";
import { unique } from "../../common/collections.js";
import { attempt, RequestFailure } from "../../net/failure.js";
import type { GitHubNotes, NotesDocument } from "./github.js";
import type { Release } from "./parse.js";

/** Keeps a lock file that claims version 9999 from costing thousands of requests. */
const MAX_ARCHIVES = 6;

export interface CollectedNotes {
  releases: Map<string, Release & { url: string }>;
  /** The wanted versions that no document covers. */
  missing: string[];
  /** Why, unless their makers simply wrote nothing. */
  failure?: RequestFailure;
}

/** Looks for the notes of each wanted version: in the changelog, then its archives, then the GitHub releases. */
export async function collectNotes(
  github: GitHubNotes,
  repository: string,
  wanted: string[],
  /** Majors to look up even if no wanted version is in them. */
  majors: number[] = [],
): Promise<CollectedNotes> {
  const releases: CollectedNotes["releases"] = new Map();
  const failures: RequestFailure[] = [];
  const add = (source: NotesDocument | RequestFailure | undefined): void => {
    if (source instanceof RequestFailure) failures.push(source);
    else if (source) {
      for (const release of source.releases) {
        if (semver.valid(release.version) && !releases.get(release.version)?.body.trim()) {
          releases.set(release.version, { ...release, url: source.url });
        }
      }
    }
  };
  const missing = (): string[] => wanted.filter((version) => !releases.get(version)?.body.trim());

  add(await attempt(github.changelog(repository, semver.rsort([...wanted])[0] ?? "")));
  if (releases.size) {
    const oldest = semver.sort([...releases.keys()])[0] ?? "0.0.0";
    const older = missing().filter((version) => semver.lt(version, oldest));
    const archived = unique([...older.map((version) => semver.major(version)), ...majors])
      .filter((major) => major < semver.major(oldest))
      .sort((a, b) => b - a)
      .slice(0, MAX_ARCHIVES);
    (await Promise.all(archived.map((major) => attempt(github.archive(repository, major))))).forEach(add);
  }
  if (missing().length) add(await attempt(github.releases(repository, missing())));

  if (!missing().length && !(majors.length && failures.length)) return { releases, missing: [] };
  return { releases, missing: missing(), failure: failures.find(({ kind }) => kind !== "not-found") };
}
