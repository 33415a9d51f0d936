#!/usr/bin/env node
import { runCommandLine } from "./commands/index.js";
import { tuneForShortRuns } from "./commands/tuning.js";
import { messageOf, UserError } from "./common/errors.js";
import { inert } from "./common/wording.js";

const COULD_NOT_RUN = 2;

function say(message: string): void {
  process.stderr.write(`tflockguard: ${inert(message)}\n`);
}

function giveUp(error: unknown): void {
  // The system's own errors, such as a file that may not be read, are the user's to mend.
  const isExpected = error instanceof UserError || (error instanceof Error && "syscall" in error);
  say(isExpected ? messageOf(error) : `internal error: ${messageOf(error)}. Please report this as a bug.`);
  process.exit(COULD_NOT_RUN);
}

// Whatever ends the process early, even an event loop that runs dry, must not look like a pass.
process.exitCode = COULD_NOT_RUN;
process.on("uncaughtException", giveUp);
process.stdout.on("error", (error: NodeJS.ErrnoException) => (error.code === "EPIPE" ? process.exit() : giveUp(error)));

tuneForShortRuns();
const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
const colour = !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : Boolean(process.stdout.isTTY) && TERM !== "dumb");
runCommandLine(process.argv.slice(2), { colour, onProgress: say }).then(({ output, status }) => {
  process.exitCode = status;
  // Exiting spares the time that Node would take to free what the review built.
  process.stdout.write(output, (error) => error ?? process.exit());
}, giveUp);
