import { code } from "../common/wording.js";
import { countHashes } from "../terraform/lock.js";
import type { ChangeRule } from "./rule.js";
import { lockCommand, platformsOr } from "./support/commands.js";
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
      title: `${nameOfProvider(address)} loses platforms`,
      problem: `${nameOfProvider(address)} had ${had} ${code("h1:")} hashes and now has ${has}. On the platforms that were dropped, ${code("init")} rewrites the lock, or the run fails under ${code("-lockfile=readonly")}.`,
      remedy: `Run ${code(lockCommand(head, platformsOr(platforms)))}${platforms.length ? "" : ", with each platform that you use,"} and commit the lock.`,
    };
  }
};
