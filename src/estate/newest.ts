// "Newest" and `latest` skip pre-releases, and releases younger than the policy allows.
import { unlessMissing } from "../net/failure.js";
import type { Run } from "../net/run.js";
import { DAY_MS, RegistryClient } from "../registry/client.js";
import { versionDetails } from "../registry/details.js";
import type { Version } from "../terraform/version.js";

/** Nobody publishes this many releases within the days that anyone waits. */
const MAX_ASKED = 30;

/** `published` is ascending. A release whose registry gives no date counts as old enough; an outage is thrown. */
export function newestRelease(
  address: string,
  published: Version[],
  minAgeDays: number,
  run: Run,
): Promise<Version | undefined> {
  const stable = published.filter(({ prerelease }) => !prerelease);
  return lastOldEnough(stable, (version) => providerDate(address, version, run), minAgeDays, run.now);
}

export async function providerDate(address: string, { text }: Version, run: Run): Promise<Date | undefined> {
  return (await unlessMissing(versionDetails(new RegistryClient(run), address, text, false)))?.publishedAt;
}

/** It asks for dates from the end of the list, and for no more than it needs. */
export async function lastOldEnough<T>(
  releases: T[],
  dateOf: (release: T) => Promise<Date | undefined>,
  minAgeDays: number,
  now: Date,
): Promise<T | undefined> {
  if (!minAgeDays) return releases.at(-1);
  for (const release of releases.slice(-MAX_ASKED).reverse()) {
    const date = await dateOf(release);
    if (!date || now.getTime() - date.getTime() >= minAgeDays * DAY_MS) return release;
  }
  return undefined;
}
