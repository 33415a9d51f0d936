import { isFullyRead } from "../terraform/configuration.js";
import { code } from "../common/wording.js";
import type { ChangeRule } from "./rule.js";
import { nameOfRoot } from "./support/roots.js";

export const lockRemoved: ChangeRule = function* ({ base, head }, { standards }) {
  if (standards.lockFiles === "optional" || !base?.lock || head.lock || !head.at) return;
  // A link to a file on some machine is no committed lock. Any other unread one has a finding or a gap of its own.
  if (head.hasUnreadLock && !head.trail.gaps.some((gap) => gap.code === "outside-repository")) return;
  const mayNeedProviders = head.providers.size > 0 || (!isFullyRead(head) && base.lock.entries.size > 0);
  if (!mayNeedProviders || head.oldCore || head.unit?.keepsLock === false) return;
  yield {
    at: head.at,
    subject: "lock",
    directory: head.path,
    title: `${nameOfRoot(head)} loses its lock file`,
    problem: `${code(base.lock.path)} is deleted and its root remains, so the next run upgrades every provider as far as its constraint allows.`,
    remedy: `Restore the file. To move a provider, run ${code("tflockguard upgrade")} with its name and a version.`,
  };
};
