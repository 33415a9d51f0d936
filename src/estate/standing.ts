// Where one root stands on one provider or module, against what is published.
import type { Gap } from "../common/result.js";
import { code } from "../common/wording.js";

import { attempt, RequestFailure } from "../net/failure.js";
import type { ReviewTools } from "../review.js";
import type { Term } from "../terraform/constraint.js";
import { admits } from "../terraform/range.js";
import { compareVersions, type Version } from "../terraform/version.js";
import { lastOldEnough } from "./newest.js";

/** A version, under the name that its registry or repository gives it. */
export interface NamedRelease {
  name: string;
  version: Version;
}

export interface Dependency {
  root: string;
  subject: "provider" | "module";
  /** As in a change: the provider's address, or the call's. */
  address: string;
  /** The same in every root, however each writes it. */
  name: string;
  /** The release that runs, where that is known, else what is written. */
  inUse: string;
  /** For a module, the `file:line` that chooses its version. */
  place?: string;
}

export interface Lag {
  from: Version;
  newest: NamedRelease;
  admitted: string | null;
  /** The stable releases after `from`, up to the newest. */
  releases: number;
}

export type Standing = Dependency & { gaps: Omit<Gap, "roots">[] } & (
    | { state: "current" }
    | { state: "behind"; lag: Lag }
    /** `cause` is a few words for the table. */
    | { state: "unknown"; cause: string; newest?: string }
  );

export interface Offering {
  inUse: NamedRelease;
  /** Ascending. */
  releases: NamedRelease[];
  /** Left out where only the release in use is admitted, as for a git ref. */
  terms?: Term[];
  dateOf(this: void, release: NamedRelease): Promise<Date | undefined>;
}

const STALE: Omit<Gap, "roots"> = {
  code: "offline",
  message: "This run is offline, so releases are known only as far as the cache holds them. Run it online.",
};

const CAUSES: Partial<Record<RequestFailure["kind"], string>> = {
  offline: "this run is offline",
  "host-not-allowed": `its host is not allowed; pass ${code("--registry-host")}`,
  unsupported: "its source has no list of releases",
  unauthorized: "it does not exist, or needs credentials",
  "not-found": "it was not found; check its source",
  redirect: "it has moved; check its source",
};

export async function standingOn(
  dependency: Dependency,
  offering: Offering,
  { run, policy }: ReviewTools,
): Promise<Standing> {
  const { inUse, terms } = offering;
  const known = { ...dependency, inUse: inUse.name };
  const gaps = run.options.offline ? [STALE] : [];
  const dateOf = async (release: NamedRelease): Promise<Date | undefined> => {
    const date = await attempt(offering.dateOf(release));
    if (!(date instanceof RequestFailure)) return date;
    // Hiding the release would show the root as current.
    const message = `The age of ${code(known.name)} ${code(release.name)} is not known, so it counts as old enough. ${date.message} ${date.remedy}`;
    if (date.kind !== "offline") gaps.push({ code: "request-failed", message });
    return undefined;
  };
  const newestOf = (releases: NamedRelease[]): Promise<NamedRelease | undefined> =>
    lastOldEnough(releases, dateOf, policy.minReleaseAgeDays, run.now);

  const stable = offering.releases.filter(({ version }) => !version.prerelease);
  const later = stable.filter(({ version }) => compareVersions(version, inUse.version) > 0);
  const newest = await newestOf(later);
  if (!newest) {
    if (run.options.offline) return { ...known, gaps, state: "unknown", cause: "not looked up: this run is offline" };
    return { ...known, gaps, state: "current" };
  }
  const passed = later.slice(0, later.indexOf(newest) + 1);
  const fits = ({ version }: NamedRelease): boolean => (terms ? admits(terms, version) : version === inUse.version);
  const admitted = (await newestOf(passed.filter(fits))) ?? (fits(inUse) ? inUse : stable.findLast(fits));
  const lag = { from: inUse.version, newest, admitted: admitted?.name ?? null, releases: passed.length };
  return { ...known, gaps, state: "behind", lag };
}

/** Its releases could not be listed. */
export function unlisted(dependency: Dependency, { kind, message, remedy }: RequestFailure): Standing {
  const gap: Omit<Gap, "roots"> = {
    code: kind === "unsupported" ? "remote-module" : "request-failed",
    message: `The releases of ${code(dependency.name)} could not be listed. ${message} ${remedy}`,
  };
  const cause = `not looked up: ${CAUSES[kind] ?? "a request failed; run again"}`;
  return { ...dependency, state: "unknown", cause, gaps: [kind === "offline" ? STALE : gap] };
}

/** It is not known which release runs. */
export function unplaced(dependency: Dependency, cause: string, newest?: string): Standing {
  const message = `It is not known whether ${code(dependency.name)} is behind: ${cause}.`;
  return { ...dependency, state: "unknown", cause, newest, gaps: [{ code: "unresolved-expression", message }] };
}
