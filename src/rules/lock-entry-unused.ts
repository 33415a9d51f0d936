import { code } from "../common/wording.js";
import { isFullyRead } from "../terraform/configuration.js";
import { shortName } from "../terraform/provider-address.js";
import type { RootRule } from "./rule.js";
import { run } from "./support/commands.js";
import { aboutProvider, nameOfProvider } from "./support/providers.js";
import { usableLock } from "./support/roots.js";

export const lockEntryUnused: RootRule = function* (root) {
  const lock = usableLock(root);
  if (!lock || !isFullyRead(root)) return;
  // The other engine's entry for a provider that is missing is one fault, which lock-entry-missing reports.
  const missing = new Set([...root.providers.keys()].filter((address) => !lock.entries.has(address)).map(shortName));
  for (const { address, at } of lock.entries.values()) {
    if (root.providers.has(address) || missing.has(shortName(address))) continue;
    yield {
      at,
      ...aboutProvider(address),
      title: `${nameOfProvider(address)} is locked but not required`,
      problem: `The lock holds ${code(address)}, which nothing requires. ${code("init -lockfile=readonly")} fails on it, unless the state still uses that provider.`,
      relock: [],
      remedy: `Or run ${run(root, "init")}. Either drops the entry, so wait until the state holds none of its resources.`,
    };
  }
};
