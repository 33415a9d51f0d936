import { code, listOf } from "../common/wording.js";
import type { ChangeRule } from "./rule.js";
import { run } from "./support/commands.js";
import { atVersion, nameOfProvider } from "./support/providers.js";

export const upgradeOneWay: ChangeRule = function* ({ head, providers }, { evidence }) {
  for (const change of providers) {
    const report = evidence.upgrades.get(change)?.report;
    if (!change.after || !report?.oneWay.length) continue;
    const name = nameOfProvider(change.address);
    yield {
      ...atVersion(change.after),
      title: `The move of ${name} to ${report.to} cannot be reverted once applied`,
      problem: `${name} ${report.to} stores ${listOf(report.oneWay.toSorted().map(code), 5)} in a later state schema. After one apply, ${report.from} refuses that state.`,
      remedy: `Keep a copy of the state from before the first apply: ${run(head, "state", "pull")} prints it.`,
    };
  }
};
