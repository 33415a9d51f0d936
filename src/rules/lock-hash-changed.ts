import { code } from "../common/wording.js";
import type { ChangeRule } from "./rule.js";
import { lockCommand } from "./support/commands.js";
import { aboutProvider, nameOfProvider } from "./support/providers.js";

export const lockHashChanged: ChangeRule = function* ({ head, providers }, { standards }) {
  for (const { address, kind, before, after } of providers) {
    const [old, entry] = [before?.entry, after?.entry];
    if (kind !== "hashes" || !old?.hashes.length || !entry) continue;
    const hashes = new Set(entry.hashes);
    if (old.hashes.some((hash) => hashes.has(hash))) continue;
    yield {
      at: entry.at,
      ...aboutProvider(address),
      title: `${nameOfProvider(address)} ${entry.version.text} has different hashes`,
      problem: `${nameOfProvider(address)} stays at ${entry.version.text}, and none of its old hashes remain. A release does not change, so the lock no longer vouches for the same binary.`,
      remedy: `Restore the entry and run ${code(lockCommand(head, standards.platforms))}. If the hashes differ again, find out why before merging.`,
    };
  }
};
