import { code, count } from "../common/wording.js";
import type { ChangeRule } from "./rule.js";
import { atVersion, nameOfProvider } from "./support/providers.js";

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

export const releaseTooNew: ChangeRule = function* ({ providers }, { evidence, standards, now }) {
  const wait = standards.minReleaseAgeDays * DAY_MS;
  for (const change of providers) {
    const { address, after } = change;
    const { version, publishedAt } = evidence.releases.get(change) ?? {};
    const published = publishedAt?.getTime();
    if (!after || !version || published === undefined) continue;
    // The registry's clock may be ahead of this one.
    const age = Math.max(now.getTime() - published, 0);
    if (age >= wait) continue;
    const title = `${nameOfProvider(address)} ${version} is ${describeAge(age)} old`;
    // Rounded up, so that a run at the minute named does pass.
    const ripe = new Date(Math.min(published + wait + 59_999, 8e15)).toISOString().replace(/T(.{5}).*/, " $1");
    yield {
      ...atVersion(after),
      title,
      problem: `${title}, and ${code("min-release-age-days")} is ${standards.minReleaseAgeDays}. A bad release is often patched or withdrawn within days.`,
      remedy: `Run the check again after ${ripe} UTC.`,
    };
  }
};

function describeAge(age: number): string {
  if (age < HOUR_MS) return "less than an hour";
  return age < DAY_MS ? count(Math.floor(age / HOUR_MS), "hour") : count(Math.floor(age / DAY_MS), "day");
}
