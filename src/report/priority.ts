import type { Change } from "../common/result.js";

const RISK_ORDER = { high: 0, medium: 1, low: 2 };

export function riskiestFirst<T extends Pick<Change, "risk">>(changes: T[]): T[] {
  return changes.toSorted((a, b) => RISK_ORDER[a.risk] - RISK_ORDER[b.risk]);
}
