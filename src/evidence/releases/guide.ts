import semver from "semver";
import type { CollectedNotes } from "../changelog/collect.js";
import type { VersionDetails } from "../../registry/details.js";

const UPGRADE = /upgrad|migrat/i;
/** The report links to it, so it may lead only to the provider's own documentation. */
const TRUSTED =
  /^https:\/\/(?:(?:registry|www)\.terraform\.io|search\.opentofu\.org|github\.com\/[\w.-]+\/[\w.-]+\/(?:blob|tree|wiki))\/[\w./#%~+-]*$/;

/** The guide to the major of `version`: from the registry's documents, else a link in that major's notes. */
export function upgradeGuide(version: string, details?: VersionDetails, notes?: CollectedNotes): string | undefined {
  const major = semver.major(version);
  const listed = (details?.guides ?? [])
    .filter(
      ({ name }) =>
        UPGRADE.test(name) &&
        name
          .match(/\d+(?:\.\d+)*/g)
          ?.at(-1)
          ?.replace(/(\.0)+$/, "") === `${major}`,
    )
    .map(({ url }) => url);
  const first = notes?.releases.get(`${major}.0.0`);
  const linked = [...(first?.body.slice(0, 20_000) ?? "").matchAll(/\[([^[\]]{1,200})\]\(([^()\s]{1,300})\)/g)]
    .filter(
      ([, label = "", target = ""]) => UPGRADE.test(label) && /guide/i.test(label) && URL.canParse(target, first?.url),
    )
    .map(([, , target = ""]) => new URL(target, first?.url).href);
  return [...listed, ...linked].find((url) => TRUSTED.test(url));
}
