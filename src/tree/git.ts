import { spawn } from "node:child_process";
import { UserError } from "../common/errors.js";

export interface GitOptions {
  /** Added to this process's environment. */
  env?: NodeJS.ProcessEnv;
  input?: string;
}

/** Hands git's output to `consume` as it arrives. Rejects with git's own message. */
export function streamGit(
  cwd: string,
  args: string[],
  { env, input }: GitOptions,
  consume: (chunk: Buffer) => void,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const child = spawn("git", args, { cwd, env: { ...process.env, LC_ALL: "C", GIT_TERMINAL_PROMPT: "0", ...env } });
    let stderr = "";
    child.stdout.on("data", consume);
    child.stderr.on("data", (chunk: Buffer) => (stderr += chunk.toString()));
    child.on("error", (error) => reject(new UserError(`git could not be started (${error.message}). Install git.`)));
    child.on("close", (status) => {
      if (status === 0) resolve();
      else reject(new UserError(`git ${args[0]} failed: ${stderr.trim() || `exit status ${status}`}`));
    });
    // A git that stops early closes the pipe; its exit status tells why.
    child.stdin.on("error", () => undefined).end(input);
  });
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
