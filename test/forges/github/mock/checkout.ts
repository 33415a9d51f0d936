import { execFile } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { CLEAN_ENV, initRepository } from "./origin.js";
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

/** Makes the workspace that `actions/checkout` does. To save time, it reads the origin from disk. */
export async function checkOut(github: MockGitHub, sha: string, options: CheckoutOptions = {}): Promise<string> {
  const { persistCredentials = true, full, sparse } = options;
  const workspace = emptyClone(github, persistCredentials);
  const git = `git -c url.file://${github.origin.directory}.insteadOf=${github.url}/acme/infra`;
  const flags = `${sparse ? "--filter=blob:none" : ""} ${full ? "" : "--depth=1"}`;
  const branches = full ? "'+refs/heads/*:refs/remotes/origin/*'" : "";
  const script = `${git} fetch --no-tags --no-auto-gc ${flags} origin ${branches} +${sha}:refs/remotes/event
    ${sparse ? `${git} sparse-checkout set ${sparse}` : ""}
    ${git} checkout -q --force ${sha}`;
  await promisify(execFile)("sh", ["-ec", script], { cwd: workspace, env: CLEAN_ENV });
  return workspace;
}

/** A complete clone that borrows the origin's objects and has no files on disk. Making it starts no process. */
export function borrowedClone(github: MockGitHub, sha: string): string {
  const workspace = emptyClone(github, true);
  writeFileSync(path.join(workspace, ".git/objects/info/alternates"), `${github.origin.directory}/objects\n`);
  writeFileSync(path.join(workspace, ".git/HEAD"), `${sha}\n`);
  return workspace;
}

function emptyClone({ scratch, url }: MockGitHub, withCredentials: boolean): string {
  const workspace = mkdtempSync(path.join(scratch, "workspace-"));
  const remote = `[remote "origin"]\nurl = ${url}/acme/infra\nfetch = +refs/heads/*:refs/remotes/origin/*\n`;
  const credentials = `[http "${url}/"]\nextraheader = AUTHORIZATION: ${GIT_AUTHORIZATION}\n`;
  initRepository(path.join(workspace, ".git"), remote + (withCredentials ? credentials : ""));
  return workspace;
}
