import type { RuleInfo } from "./catalog/info.js";
import { STANDING } from "./catalog/standing.js";
import { UPGRADES } from "./catalog/upgrades.js";

const rules = { ...STANDING, ...UPGRADES };

export type RuleId = keyof typeof rules;

/** What each rule is for. `explain`, SARIF and the manual's rule page are all made from this. */
export const catalog: Record<RuleId, RuleInfo> = rules;

export function isRuleId(id: string): id is RuleId {
  return Object.hasOwn(catalog, id);
}

/** The entry of a finding's rule. */
export function infoOf({ rule }: { rule: string }): RuleInfo | undefined {
  return isRuleId(rule) ? catalog[rule] : undefined;
}
