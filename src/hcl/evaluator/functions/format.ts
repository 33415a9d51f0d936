// `format` and `formatlist`.
import { asList, BOOL, extentOf, type Value } from "../../value.js";
import { fail, giveUp, spend, spendOnText } from "../limits.js";
import { familyOf, typeOf } from "../unify.js";
import { type Argument, as, characters, number, text, whole } from "./arguments.js";
import { jsonOf, jsonString } from "./json.js";

const VERB = /%(?:%|([-+ #0]*)([1-9]\d*)?(?:\.(\d*))?(?:\[([1-9]\d*)\])?([a-z])|)/gi;
const RADIX: Record<string, number> = { d: 10, b: 2, o: 8, x: 16, X: 16 };

type Captures = [flags?: string, width?: string, precision?: string, index?: string, verb?: string];

export function format(template: string, args: Argument[]): string {
  // Terraform itself has no result for a null without a type.
  if (args.some((argument) => argument.is === "null" && !familyOf(typeOf(argument)))) giveUp();
  let next = 0;
  let used = 0;
  const result = template.replace(VERB, (all: string, ...[flags = "", width, precision, index, verb]: Captures) => {
    spend(1);
    if (!verb) return all === "%%" ? "%" : giveUp();
    if (index) next = Number(index) - 1;
    const argument = args[next++] ?? fail();
    used = Math.max(used, next);
    spendOnText(Number(width ?? 0));
    return formatOne(
      argument,
      verb,
      flags,
      Number(width ?? 0),
      precision === undefined ? undefined : Number(precision),
    );
  });
  return used < args.length ? fail() : result;
}

function formatOne(argument: Argument, verb: string, flags: string, width: number, precision?: number): string {
  const pad = (string: string): string => {
    const padding = (flags.includes("0") ? "0" : " ").repeat(width && Math.max(0, width - characters(string).length));
    return flags.includes("-") ? string + padding : padding + string;
  };
  if (verb === "v") return pad(plainly(argument, flags.includes("#")));
  if (verb === "t") return text(as(BOOL, argument));
  if (verb === "s" || verb === "q") {
    const string = precision ? characters(text(argument)).slice(0, precision).join("") : text(argument);
    return pad(verb === "q" ? jsonString(string.normalize()) : string);
  }
  const radix = RADIX[verb];
  if (/[+ #]|0.*-|-.*0/.test(flags) || (radix ? precision !== undefined : verb !== "f")) giveUp();
  const value = radix ? whole(argument) : number(argument);
  const digits = radix ? value.toString(radix) : fixed(value, precision ?? 6);
  if (value < 0 && flags.includes("0")) return `-${digits.slice(1).padStart(width - 1, "0")}`;
  return pad(verb === "X" ? digits.toUpperCase() : digits);
}

/** Only where nothing is rounded away. */
function fixed(value: number, places: number): string {
  const [integer = "", fraction = ""] = String(value).split(".");
  if (fraction.length > places || places > 10) giveUp();
  return places ? `${integer}.${fraction.padEnd(places, "0")}` : integer;
}

function plainly(value: Value, asJson: boolean): string {
  if (value.is !== "known" || typeof value.data === "object" || asJson) return jsonOf(value);
  // Go's %g takes to an exponent.
  const size = typeof value.data === "number" ? Math.abs(value.data) : 0;
  return size && (size < 1e-4 || size >= 1e6) ? giveUp() : text(value);
}

export function formatList(template: string, args: Argument[]): string[] {
  for (const argument of args) {
    if (argument.is === "unknown") giveUp(argument);
    if (argument.is === "null" && familyOf(typeOf(argument)) !== "scalar") giveUp();
  }
  const [length = 1, other] = new Set(args.flatMap((argument) => asList(argument)?.length ?? []));
  if (other !== undefined) fail();
  spend(length * args.length + args.reduce((size, argument) => size + extentOf(argument).size, 0));
  return Array.from({ length }, (_, index) => {
    spendOnText(template.length);
    const row = args.map((argument) => ({ ...(asList(argument)?.[index] ?? argument), call: argument.call }));
    return format(template, row);
  });
}
