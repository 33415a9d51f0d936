import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync } from "node:fs";
import { UserError } from "../common/errors.js";
import { openSpool, readSpool } from "./spool.js";

export interface GitOptions {
  /** Added to this process's environment. */
  env?: NodeJS.ProcessEnv;
  input?: string;
}

/** Hands git's output to `consume` in pieces. Rejects with git's own message. */
export async function streamGit(
  cwd: string,
  args: string[],
  { env, input }: GitOptions,
  consume: (chunk: Buffer) => void,
): Promise<void> {
  const spool = openSpool();
  try {
    const child = spawn("git", args, {
      cwd,
      env: { ...process.env, LC_ALL: "C", GIT_TERMINAL_PROMPT: "0", ...env },
      stdio: [input === undefined ? "ignore" : "pipe", spool ?? "pipe", "pipe"],
    });
    let stderr = "";
    child.stdout?.on("data", consume);
    child.stderr?.on("data", (chunk: Buffer) => (stderr += chunk.toString()));
    // A git that stops early closes the pipe; its exit status tells why.
    child.stdin?.on("error", () => undefined).end(input);
    const [status] = (await once(child, "close").catch(notStarted)) as [number | null];
    if (status !== 0) throw new UserError(`git ${args[0]} failed: ${stderr.trim() || `exit status ${status}`}`);
    if (spool !== undefined) readSpool(spool, consume);
  } finally {
    if (spool !== undefined) closeSync(spool);
  }
}

function notStarted(error: Error): never {
  throw new UserError(`git could not be started (${error.message}). Install git.`);
}

export async function git(cwd: string, args: string[], options: GitOptions = {}): Promise<Buffer> {
  const chunks: Buffer[] = [];
  await streamGit(cwd, args, options, (chunk) => chunks.push(chunk));
  return Buffer.concat(chunks);
}

/** One line of output, or undefined where git says no. */
export async function askGit(cwd: string, args: string[]): Promise<string | undefined> {
  return git(cwd, args).then(
    (output) => output.toString().replace(/\r?\n$/, ""),
    () => undefined,
  );
}

/** The records of a command that was given `-z`. */
export function records(output: Buffer): string[] {
  return output.toString().split("\0").slice(0, -1);
}
