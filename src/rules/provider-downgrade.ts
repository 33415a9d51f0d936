import type { ChangeRule } from "./rule.js";
import { run } from "./support/commands.js";
import { movesOf } from "./support/moves.js";

export const providerDowngrade: ChangeRule = (diff) =>
  movesOf(diff, ["downgrade"]).map(({ hit, sentence }) => ({
    ...hit,
    problem: `${sentence}. This is a downgrade, and it may not be able to read state that the newer version wrote.`,
    remedy: `Run ${run(diff.head, "plan")} against the real state before merging. If this came from a stale branch, restore the newer version.`,
  }));
