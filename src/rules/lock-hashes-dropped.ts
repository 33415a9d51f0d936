import { code } from "../common/wording.js";
import { countHashes } from "../terraform/lock.js";
import type { ChangeRule } from "./rule.js";
import { relock } from "./support/commands.js";
import { aboutProvider, nameOfProvider } from "./support/providers.js";

export const lockHashesDropped: ChangeRule = function* ({ head, providers, isPreview }, { standards: { platforms } }) {
  if (isPreview) return;
  for (const { address, before, after } of providers) {
    if (!before?.entry || !after?.entry) continue;
    const [had, has] = [countHashes(before.entry, "h1"), countHashes(after.entry, "h1")];
    // Hashes beyond the platforms that the team lists were never needed.
    if (has >= had || (platforms.length && has >= platforms.length)) continue;
    yield {
      at: after.entry.at,
      ...aboutProvider(address),
      // This is what `init -upgrade` writes, and plain `init` works with it on every platform.
      severity: countHashes(after.entry, "zh") && !platforms.length ? "notice" : undefined,
      title: `${nameOfProvider(address)} loses platforms`,
      problem: `${nameOfProvider(address)} had ${had} ${code("h1:")} hashes and now has ${has}. On the platforms that were dropped, ${code("init")} rewrites the lock, or the run fails under ${code("-lockfile=readonly")}.`,
      ...relock(head, platforms, "", Math.max(had, 2)),
    };
  }
};
