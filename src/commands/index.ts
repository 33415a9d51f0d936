import { existsSync } from "node:fs";
import { closest, distance } from "fastest-levenshtein";
import { UserError } from "../common/errors.js";
import { packageVersion } from "../common/package.js";
import { check, preview } from "./check.js";
import type { Command, Outcome, Terminal } from "./command.js";
import { explain } from "./explain.js";
import { HELP } from "./help.js";

const COMMANDS = new Map<string, Command>([
  ["check", check],
  ["preview", preview],
  ["fix", async (...args) => (await import("./fix.js")).fix(...args)],
  ["history", async (...args) => (await import("./history.js")).history(...args)],
  ["explain", explain],
]);

export async function runCommandLine(args: string[], terminal: Terminal): Promise<Outcome> {
  const [name = ""] = args;
  if (name === "help" || args.includes("--help") || args.includes("-h")) return { output: HELP, status: 0 };
  if (name === "--version" || name === "-v") return { output: `${packageVersion()}\n`, status: 0 };
  const command = COMMANDS.get(name);
  if (command) return command(args.slice(1), terminal);
  const nearest = closest(name, [...COMMANDS.keys()]);
  if (name && !name.startsWith("-") && distance(name, nearest) <= 2 && !existsSync(name)) {
    throw new UserError(`"${name}" is neither a command nor a directory. Did you mean "${nearest}"?`);
  }
  return check(args, terminal);
}
