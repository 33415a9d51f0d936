// "Newest" and `latest` skip pre-releases, and releases younger than the policy allows.
import { attempt, RequestFailure } from "../net/failure.js";
import type { Run } from "../net/run.js";
import { DAY_MS, RegistryClient } from "../registry/client.js";
import { versionDetails } from "../registry/details.js";
import type { Version } from "../terraform/version.js";

/** No provider publishes this many releases within the days that anyone waits. */
const MAX_ASKED = 30;

/** `published` is ascending. A release whose registry gives no date counts as old enough; an outage is thrown. */
export async function newestRelease(
  address: string,
  published: Version[],
  minAgeDays: number,
  run: Run,
): Promise<Version | undefined> {
  const stable = published.filter(({ prerelease }) => !prerelease).reverse();
  if (!minAgeDays) return stable[0];
  for (const version of stable.slice(0, MAX_ASKED)) {
    const details = await attempt(versionDetails(new RegistryClient(run), address, version.text, false));
    if (details instanceof RequestFailure && details.kind !== "not-found") throw details;
    const date = details instanceof RequestFailure ? undefined : details.publishedAt;
    if (!date || run.now.getTime() - date.getTime() >= minAgeDays * DAY_MS) return version;
  }
  return undefined;
}
