// A default can move and change nothing.
import type { DefaultValue } from "../providers/facts/types.js";

/** What providers write for "not set", beside the empty values: it is out of range, or leaves the choice to the API. */
const STANDS_FOR_UNSET = /^(-1|default|none|unspecified|\w+_unspecified)$/;

export function hasSameEffect(argument: string, a: DefaultValue | null, b: DefaultValue | null): boolean {
  const [first, second] = [normalised(argument, a), normalised(argument, b)];
  if (first === second) return true;
  const isUnset = (value: DefaultValue | null): boolean => value === null || value === "";
  if (!isUnset(a) && !isUnset(b)) return false;
  // Without a deletion policy, destroying a resource has always deleted it.
  return STANDS_FOR_UNSET.test(first + second) || (/deletion_policy$/.test(argument) && first + second === "delete");
}

/** A change of case, type or spelling alone is no change, and providers take an empty value for an unset one. */
function normalised(argument: string, value: DefaultValue | null): string {
  const text = (typeof value === "object" ? JSON.stringify(value).replaceAll('"', "") : String(value)).toLowerCase();
  if (["null", "false", "0", "[]", "{}"].includes(text)) return "";
  if (/time_?zone$/.test(argument)) return text.replace(/^etc\/(?=utc$|gmt$)/, "").replace("gmt", "utc");
  return String(secondsIn(text) ?? text);
}

/** Of a duration as Go writes it, such as `1h30m`. */
function secondsIn(text: string): string | undefined {
  const [whole, hours = 0, minutes = 0, seconds = 0] = /^(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?$/.exec(text) ?? [];
  return whole ? `${Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)}s` : undefined;
}
