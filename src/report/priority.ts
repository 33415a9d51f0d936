import { type Change, type Finding, isIntroduced } from "../common/result.js";

const RISK_ORDER = { high: 0, medium: 1, low: 2 };

/** Whether a finding asks something of this change. The others are only in the reports. */
export function needsAttention(finding: Finding): boolean {
  return finding.blocking || isIntroduced(finding);
}

export function riskiestFirst<T extends Pick<Change, "risk">>(changes: T[]): T[] {
  return changes.toSorted((a, b) => RISK_ORDER[a.risk] - RISK_ORDER[b.risk]);
}
