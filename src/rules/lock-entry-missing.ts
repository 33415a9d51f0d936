import { code } from "../common/wording.js";
import { hostOf, shortName } from "../terraform/provider-address.js";
import type { RootRule } from "./rule.js";
import { relock } from "./support/commands.js";
import { aboutProvider, nameOfProvider } from "./support/providers.js";
import { usableLock } from "./support/roots.js";

export const lockEntryMissing: RootRule = function* (root, { standards }) {
  const lock = usableLock(root);
  if (!lock) return;
  for (const { address, at } of root.providers.values()) {
    if (lock.entries.has(address)) continue;
    const twin = [...lock.entries.values()].find((entry) => shortName(entry.address) === shortName(address));
    const cause = twin
      ? `is locked at ${twin.version.text} under ${code(hostOf(twin.address))}, as the other engine writes it, but this root needs it from ${code(hostOf(address))}`
      : "is required, and the lock file has no entry for it";
    yield {
      at,
      ...aboutProvider(address),
      title: `${nameOfProvider(address)} is not in the lock file`,
      problem: `${nameOfProvider(address)} ${cause}. ${code("init -lockfile=readonly")} fails, and plain ${code("init")} may take the newest version allowed.${twin ? ` If the other engine is the one that runs this root, set ${code("engine")}.` : ""}`,
      ...relock(root, standards.platforms),
    };
  }
};
