import { code } from "../common/wording.js";
import type { ChangeRule } from "./rule.js";
import { run } from "./support/commands.js";
import { nameOfRoot } from "./support/roots.js";

export const lockRemoved: ChangeRule = function* ({ base, head }, { standards }) {
  if (standards.lockFiles === "optional" || !base?.lock || head.lock || head.hasUnreadLock || !head.at) return;
  const mayNeedProviders = head.providers.size > 0 || (head.remoteCalls.length > 0 && base.lock.entries.size > 0);
  if (!mayNeedProviders || head.oldCore || head.unit?.keepsLock === false) return;
  yield {
    at: head.at,
    subject: "lock",
    directory: head.path,
    title: `${nameOfRoot(head)} loses its lock file`,
    problem: `${code(base.lock.path)} is deleted and its root remains, so the next run upgrades every provider as far as its constraint allows.`,
    remedy: `Restore the file. To upgrade, run ${run(head, "init -upgrade")} and commit the new lock.`,
  };
};
