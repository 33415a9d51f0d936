import type { Plan } from "./plan.js";

/** Throws a `UserError` for a file that is no plan. The JSON parser is loaded only for a run that has one. */
export async function readPlan(file: string): Promise<Plan> {
  return (await import("./stream.js")).streamPlan(file);
}
