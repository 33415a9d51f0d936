import { execFile } from "node:child_process";
import { mkdtempSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { CLEAN_ENV } from "./origin.js";
import { GIT_AUTHORIZATION, type MockGitHub } from "./server.js";

export interface CheckoutOptions {
  persistCredentials?: boolean;
  /** `fetch-depth: 0`. */
  full?: boolean;
  sparse?: string;
}

export async function gitIn(directory: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)("git", args, { cwd: directory, env: CLEAN_ENV })).stdout.trim();
}

/** Makes a workspace with the git commands that `actions/checkout` runs. */
export async function checkOut(github: MockGitHub, sha: string, options: CheckoutOptions = {}): Promise<string> {
  const { persistCredentials = true, full, sparse } = options;
  const workspace = mkdtempSync(path.join(github.scratch, "workspace-"));
  const git = (...args: string[]) => gitIn(workspace, ...args);
  const header = `http.${github.url}/.extraheader`;
  await git("init", "-q");
  await git("remote", "add", "origin", `${github.url}/acme/infra`);
  await git("config", header, `AUTHORIZATION: ${GIT_AUTHORIZATION}`);
  const flags = [...(sparse ? ["--filter=blob:none"] : []), ...(full ? [] : ["--depth=1"])];
  const branches = full ? ["+refs/heads/*:refs/remotes/origin/*"] : [];
  await git("fetch", "--no-tags", ...flags, "origin", ...branches, `+${sha}:refs/remotes/event`);
  if (sparse) await git("sparse-checkout", "set", sparse);
  await git("checkout", "-q", "--force", sha);
  if (!persistCredentials) await git("config", "--unset", header);
  github.gitRequests = 0;
  return workspace;
}
