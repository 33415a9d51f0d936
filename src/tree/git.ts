import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync } from "node:fs";
import { UserError } from "../common/errors.js";
import { GitFailure } from "./git-failure.js";
import { openSpool, readSpool } from "./spool.js";

export interface GitOptions {
  /** Added to this process's environment. */
  env?: NodeJS.ProcessEnv;
  input?: string;
  /** Ends git once it has reported no progress for this long. */
  patienceMs?: number;
}

export class GitSilence extends UserError {}

/** Hands git's output to `consume` in pieces, and gives what git complained of though it succeeded. */
export async function streamGit(
  cwd: string,
  args: string[],
  { env, input, patienceMs }: GitOptions,
  consume: (chunk: Buffer) => void,
): Promise<string> {
  const spool = openSpool();
  let timer: NodeJS.Timeout | undefined;
  try {
    const child = spawn("git", args, {
      cwd,
      env: { ...process.env, LC_ALL: "C", GIT_TERMINAL_PROMPT: "0", ...env },
      stdio: [input === undefined ? "ignore" : "pipe", spool ?? "pipe", "pipe"],
    });
    if (patienceMs !== undefined) timer = setTimeout(() => abandon(child), patienceMs);
    let stderr = "";
    child.stdout?.on("data", consume);
    child.stderr?.on("data", (chunk: Buffer) => {
      stderr += chunk.toString();
      timer?.refresh();
    });
    // A git that stops early closes the pipe; its exit status tells why.
    child.stdin?.on("error", () => undefined).end(input);
    const [status, signal] = (await once(child, "close").catch(notStarted)) as [number | null, string];
    if (child.killed) throw new GitSilence(`git got no answer from the server in ${(patienceMs ?? 0) / 1000} s.`);
    if (status !== 0) throw new GitFailure(args, cwd, status ?? signal, stderr);
    if (spool !== undefined) readSpool(spool, consume);
    return stderr;
  } finally {
    clearTimeout(timer);
    if (spool !== undefined) closeSync(spool);
  }
}

/** Git's transport helper outlives it for a while, and would hold the pipes open. */
function abandon(child: ChildProcess): void {
  child.kill();
  child.stdout?.destroy();
  child.stderr?.destroy();
}

function notStarted(error: Error): never {
  throw new UserError(`git could not be started (${error.message}). Install git, and put it on PATH.`);
}

export async function git(cwd: string, args: string[], options: GitOptions = {}): Promise<Buffer> {
  const chunks: Buffer[] = [];
  await streamGit(cwd, args, options, (chunk) => chunks.push(chunk));
  return Buffer.concat(chunks);
}

/** One line of output, or undefined where git says no. A git that cannot answer is a failure, never a no. */
export async function askGit(cwd: string, args: string[], options?: GitOptions): Promise<string | undefined> {
  try {
    return (await git(cwd, args, options)).toString().replace(/\r?\n$/, "");
  } catch (error) {
    if (error instanceof GitFailure && error.status === 1 && !error.isFault) return undefined;
    throw error;
  }
}

/** The records of a command that was given `-z`. */
export function records(output: Buffer): string[] {
  return output.toString().split("\0").slice(0, -1);
}
