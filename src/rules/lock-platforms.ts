import type { Engine } from "../common/result.js";
import { code, count } from "../common/wording.js";
import { countHashes, type LockEntry } from "../terraform/lock.js";
import type { RootRule } from "./rule.js";
import { relock } from "./support/commands.js";
import { aboutProvider, nameOfProvider } from "./support/providers.js";
import { usableLock } from "./support/roots.js";

export const lockPlatforms: RootRule = function* (root, { standards: { platforms } }) {
  for (const entry of usableLock(root)?.entries.values() ?? []) {
    const shortfall = shortfallOf(entry, platforms, root.engine);
    if (!shortfall) continue;
    yield {
      at: entry.at,
      ...aboutProvider(entry.address),
      title: `${nameOfProvider(entry.address)} is locked for too few platforms`,
      problem: `${nameOfProvider(entry.address)} ${shortfall}.`,
      ...relock(root, platforms, "", 2),
    };
  }
};

function shortfallOf(entry: LockEntry, platforms: string[], engine: Engine): string | undefined {
  const recorded = countHashes(entry, "h1");
  if (!entry.hashes.length) return "has no hashes, so nothing verifies its download";
  if (recorded < platforms.length) {
    return `has ${count(recorded, "`h1:` hash", "`h1:` hashes")} for ${count(platforms.length, "platform")}, so ${code("init")} rewrites the lock on the others`;
  }
  // A team that lists one platform has said that one is enough.
  if (recorded !== 1 || platforms.length) return undefined;
  // From a mirror, OpenTofu records one platform's `zh:` hash beside its `h1:`.
  if (countHashes(entry, "zh") > (engine === "opentofu" ? 1 : 0)) return undefined;
  return `has the hash of one platform only, so ${code("init")} fails on any other`;
}
