import { parseArgs, type ParseArgsConfig } from "node:util";
import { closest } from "fastest-levenshtein";
import { messageOf, UserError } from "../common/errors.js";

type FlagTable = NonNullable<ParseArgsConfig["options"]>;
type Parsed<T extends FlagTable> = ReturnType<typeof parseArgs<{ options: T; allowPositionals: true }>>;

/** Parses a command's arguments, of which at most `mostPositionals` may stand without a flag. */
export function parseFlags<T extends FlagTable>(args: string[], options: T, mostPositionals: number): Parsed<T> {
  let parsed: Parsed<T>;
  try {
    parsed = parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    const [, unknown] = /^Unknown option '([^']*)'/.exec(messageOf(error)) ?? [];
    const known = Object.keys(options).map((name) => `--${name}`);
    const problem = unknown
      ? `Unknown flag ${unknown}. The nearest is ${closest(unknown, [...known, "--help"])}.`
      : messageOf(error).replace(/\.?$/, ".");
    throw new UserError(`${problem} Run "tflockguard --help" for the flags.`);
  }
  const extra = parsed.positionals[mostPositionals];
  if (extra !== undefined)
    throw new UserError(`Unexpected argument "${extra}". Put a glob in quotes, and see "tflockguard --help".`);
  return parsed;
}

export function oneOf<const T extends string>(
  flag: string,
  value: string | undefined,
  choices: readonly T[],
): T | undefined {
  const choice = choices.find((candidate) => candidate === value);
  if (choice === undefined && value !== undefined)
    throw new UserError(`--${flag} cannot be "${value}". Use one of: ${choices.join(", ")}.`);
  return choice;
}
