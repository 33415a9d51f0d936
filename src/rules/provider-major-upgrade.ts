import type { ChangeRule } from "./rule.js";
import { run } from "./support/commands.js";
import { movesOf } from "./support/moves.js";

export const providerMajorUpgrade: ChangeRule = (diff) =>
  movesOf(diff, ["major"]).map(({ hit, sentence }) => ({
    ...hit,
    problem: `${sentence}. A major version may remove arguments and change defaults.`,
    remedy: `Read its upgrade guide, and review ${run(diff.head, "plan")} before merging.`,
  }));
