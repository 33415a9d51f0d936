// Terraform's built-in functions. To add one, give it a row in the table of its kind.
import type { Position } from "../../source.js";
import { derived, known, unknown, type Value } from "../../value.js";
import { attempt, exceed, fail, spend } from "../limits.js";
import { obstacle } from "../operators.js";
import { type Builtin, stringList } from "./arguments.js";
import { collectionFunctions } from "./collections.js";
import { combinationFunctions } from "./combinations.js";
import { encodingFunctions } from "./encoding.js";
import { networkFunctions } from "./network.js";
import { numberFunctions } from "./numbers.js";
import { textFunctions } from "./text.js";

/** Spreading more than this into a call would overflow the stack. */
const MAX_ARGUMENTS = 10_000;

let builtins: Map<string, Builtin> | undefined;

export function allBuiltins(): Map<string, Builtin> {
  const tables = [
    collectionFunctions,
    combinationFunctions,
    encodingFunctions,
    networkFunctions,
    numberFunctions,
    textFunctions,
  ];
  return (builtins ??= new Map(tables.flatMap((table) => Object.entries(table()))));
}

export function callBuiltin(name: string, args: Value[], at: Position): Value {
  const builtin = allBuiltins().get(name);
  if (!builtin) return derived(obstacle(args) ?? unknown(at));
  const [gives, run, more = 0] = builtin;
  const call = (): Value => {
    if (args.length < run.length || args.length > run.length + more) fail();
    if (args.length > MAX_ARGUMENTS) exceed();
    spend(args.length);
    const result = run(...args.map((value) => ({ ...value, call: at })));
    if (typeof result !== "object") return known(result, at);
    return Array.isArray(result) ? stringList(result) : result;
  };
  // Given a bare null, some functions yield no type either.
  return attempt(at, call, args.some((value) => value.is === "null") ? undefined : gives);
}
