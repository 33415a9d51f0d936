import { code } from "../common/wording.js";
import type { ChangeRule } from "./rule.js";
import { assignment, impactsOf, setArgument, showDefault } from "./support/impacts.js";

export const upgradeReplaces: ChangeRule = function* (diff, context) {
  for (const { effect, address, path, name, target, between, caveat, hit } of impactsOf(diff, context)) {
    if (effect.kind !== "default" || effect.replaces !== "yes" || effect.from === null) continue;
    const { from, to, holder } = effect;
    const fate = `${code(address)} ${between ? "may" : "will"} be replaced`;
    yield {
      ...hit,
      title: fate,
      problem: `${name} is unset, and with ${target} its default moves from ${showDefault(from)} to ${showDefault(to)}, which destroys and recreates ${code(address)}.${caveat}`,
      remedy: `Keep it by setting ${code(assignment(path, from))}.`,
      // Where the change may have come earlier, writing in the old default could itself cause the replacement.
      fix: () => (between ? [] : setArgument(holder, path, from)),
    };
  }
};
