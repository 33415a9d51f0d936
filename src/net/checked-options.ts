// Scripts pass options that no flag parser has seen, and a slip in one must not turn into a wrong report.
import { UserError } from "../common/errors.js";
import type { Options } from "../common/options.js";

type OptionCheck = [expected: string, holds: (value: unknown) => boolean];

const isText = (value: unknown): boolean => typeof value === "string";
const oneOf = (...choices: string[]): OptionCheck => [
  `one of ${choices.join(", ")}`,
  (v) => choices.some((c) => c === v),
];
const TEXT: OptionCheck = ["a string", isText];
const TEXTS: OptionCheck = ["an array of strings", (value) => Array.isArray(value) && value.every(isText)];

const CHECKS: Record<keyof Options, OptionCheck> = {
  config: TEXT,
  roots: TEXTS,
  engine: oneOf("terraform", "opentofu"),
  failOn: oneOf("error", "warning", "never"),
  offline: ["true or false", (value) => typeof value === "boolean"],
  probe: TEXTS,
  plans: [
    "an object that maps roots to files",
    (value) => typeof value === "object" && !Array.isArray(value) && Object.values(value ?? {}).every(isText),
  ],
  registryHosts: TEXTS,
  githubToken: TEXT,
  now: ["a valid Date", (value) => value instanceof Date && !Number.isNaN(value.getTime())],
  onProgress: ["a function", (value) => typeof value === "function"],
};

export function checkOptions(options: Options): Options {
  for (const [name, [expected, holds]] of Object.entries(CHECKS)) {
    const value = options[name as keyof Options] ?? undefined;
    if (value !== undefined && !holds(value)) throw new UserError(`The option ${name} must be ${expected}.`);
  }
  return options;
}
