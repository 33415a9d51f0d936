import { existsSync, statSync } from "node:fs";
import { closest, distance } from "fastest-levenshtein";
import { UserError } from "../common/errors.js";
import { packageVersion } from "../common/package.js";
import { check, preview } from "./check.js";
import type { Command, Outcome, Terminal } from "./command.js";
import { explain } from "./explain.js";
import { parseFlags } from "./flags.js";
import { HELP } from "./help.js";
import { CHECK_FLAGS } from "./request.js";

const COMMANDS = new Map<string, Command>([
  ["check", check],
  ["preview", preview],
  ["outdated", async (...args) => (await import("./outdated.js")).outdated(...args)],
  ["fix", async (...args) => (await import("./fix.js")).fix(...args)],
  ["lock", async (...args) => (await import("./lock.js")).lock(...args)],
  ["upgrade", async (...args) => (await import("./lock.js")).upgrade(...args)],
  ["history", async (...args) => (await import("./history.js")).history(...args)],
  ["gitlab", async (...args) => (await import("./gitlab.js")).gitlab(...args)],
  ["explain", explain],
]);

/** The first release lacked these commands, and took each word for a directory to check. */
const ONCE_DIRECTORIES = new Set(["outdated", "lock", "upgrade", "gitlab"]);

export async function runCommandLine(args: string[], terminal: Terminal): Promise<Outcome> {
  const [name = ""] = args;
  if (name === "help" || args.includes("--help") || args.includes("-h")) return { output: HELP, status: 0 };
  if (name === "--version" || name === "-v") return { output: `${packageVersion()}\n`, status: 0 };
  if (meansDirectory(name, args)) {
    terminal.onProgress(`Checking the directory ${name}. The command of that name needs its PATH here, such as ".".`);
    return check(args, terminal);
  }
  const command = COMMANDS.get(name);
  if (command) return command(args.slice(1), terminal);
  const nearest = closest(name, [...COMMANDS.keys()]);
  if (name && !name.startsWith("-") && distance(name, nearest) <= 2 && !existsSync(name)) {
    throw new UserError(`"${name}" is neither a command nor a directory. Did you mean "${nearest}"?`);
  }
  return check(args, terminal);
}

/** Whether this line worked as a check before there was such a command: it has no PATH, and only `check`'s flags. */
function meansDirectory(name: string, args: string[]): boolean {
  if (!ONCE_DIRECTORIES.has(name) || !statSync(name, { throwIfNoEntry: false })?.isDirectory()) return false;
  try {
    parseFlags(args, CHECK_FLAGS, 1);
    return true;
  } catch {
    return false;
  }
}
