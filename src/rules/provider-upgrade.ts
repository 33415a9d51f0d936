import type { ChangeRule } from "./rule.js";
import { run } from "./support/commands.js";
import { movesOf } from "./support/moves.js";

export const providerUpgrade: ChangeRule = (diff) =>
  movesOf(diff, ["minor", "patch"]).map(({ hit, sentence, move }) => ({
    ...hit,
    problem: `${sentence}. This is a ${move} release.`,
    remedy: `Check that ${run(diff.head, "plan")} shows nothing that you did not expect.`,
  }));
