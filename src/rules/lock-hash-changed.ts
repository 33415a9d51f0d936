import { code } from "../common/wording.js";
import { countHashes, isChecksum } from "../terraform/lock.js";
import type { ChangeRule } from "./rule.js";
import { relock } from "./support/commands.js";
import { aboutProvider, nameOfProvider } from "./support/providers.js";

export const lockHashChanged: ChangeRule = function* ({ head, providers, isPreview }, { standards }) {
  for (const { address, before, after } of isPreview ? [] : providers) {
    const [old, entry] = [before?.entry, after?.entry];
    if (!old?.hashes.length || !entry || old.address !== entry.address) continue;
    const name = nameOfProvider(address);
    const kept = entry.hashes.filter((hash) => old.hashes.includes(hash)).length;
    const about = { at: entry.at, ...aboutProvider(address) };
    if (old.version.text !== entry.version.text) {
      // What is no checksum at all was never the old version's.
      if (kept < entry.hashes.length || !entry.hashes.some(isChecksum)) continue;
      yield {
        ...about,
        title: `${name} ${entry.version.text} has the hashes of ${old.version.text}`,
        problem: `${name} moves to ${entry.version.text} and no hash is new, as when the version is edited by hand. The package matches none of them, so ${code("init")} fails. Delete ${code("hashes")} from this entry first.`,
        ...relock(head, standards.platforms),
      };
    } else if (!kept) {
      yield {
        ...about,
        // A lock from a plugin cache has one platform's hash, and writing it again on another replaces that.
        severity: old.hashes.length === 1 && countHashes(old, "h1") === 1 ? "warning" : undefined,
        title: `${name} ${entry.version.text} has different hashes`,
        problem: `${name} stays at ${entry.version.text}, and none of its old hashes remain. A release does not change, so the lock no longer vouches for the same binary. Restore the entry first, and if the hashes differ again, find out why before merging.`,
        ...relock(head, standards.platforms),
      };
    }
  }
};
