import { count } from "../common/wording.js";
import type { RootRule } from "./rule.js";
import { relock } from "./support/commands.js";
import { admittedBadRelease } from "./support/releases.js";
import { lacksLock, nameOfRoot } from "./support/roots.js";

export const lockMissing: RootRule = function* (root, { standards, evidence }, base) {
  if (standards.lockFiles === "optional" || !lacksLock(root) || !root.at) return;
  // Each of these has a rule of its own.
  if (root.oldCore || root.ignoredBy || base?.lock) return;
  yield {
    at: root.at,
    subject: "lock",
    // The units of a stack share the lock that lies beside their source.
    directory: root.unit?.template ?? root.path,
    title: `${nameOfRoot(root)} has no lock file`,
    problem: `${nameOfRoot(root)} needs ${count(root.providers.size, "provider")} and has no committed lock file, so each run takes the newest versions allowed.${admittedBadRelease(root, evidence.knownBad)}`,
    ...relock(root, standards.platforms),
  };
};
