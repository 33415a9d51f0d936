import * as z from "zod";

/** A value of the policy file that means the same in any letter case. */
export function inAnyCase<T extends z.ZodType>(schema: T): z.ZodPreprocess<T> {
  return z.preprocess((value) => (typeof value === "string" ? value.toLowerCase() : value), schema);
}
