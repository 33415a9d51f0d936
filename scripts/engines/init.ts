import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { dummyHash } from "./mirror.js";

const LOCK = ".terraform.lock.hcl";

export interface Place {
  binary: string;
  directory: string;
  mirror: string;
}

/** With a plugin directory and no backend, `init` contacts nothing. */
function init({ binary, directory, mirror }: Place, ...flags: string[]): { passed: boolean; error: string } {
  rmSync(path.join(directory, ".terraform"), { recursive: true, force: true });
  const args = ["init", "-backend=false", "-input=false", "-no-color", `-plugin-dir=${mirror}`, ...flags];
  const env = { PATH: process.env.PATH, HOME: mirror, CHECKPOINT_DISABLE: "1" };
  const { status, stderr, error } = spawnSync(binary, args, { cwd: directory, env, encoding: "utf8" });
  if (error) throw new Error(`${binary} could not be run: ${error.message}`);
  return { passed: status === 0, error: stderr.replace(/\s+/g, " ").trim().slice(0, 200) };
}

/** Whether `init -lockfile=readonly` takes the lock as it stands, once it also vouches for the dummy packages. */
export function acceptsLock(place: Place): { passed: boolean; error: string } {
  const file = path.join(place.directory, LOCK);
  const before = existsSync(file) ? readFileSync(file, "utf8") : undefined;
  const vouched = before?.replace(
    /provider "([^"]*)"(?:(?!provider ").)*?hashes\s*=\s*\[(?=\s*")/gs,
    (head, address: string) => `${head}"${dummyHash(address)}",`,
  );
  rmSync(file, { force: true });
  if (vouched !== undefined) writeFileSync(file, vouched);
  const result = init(place, "-lockfile=readonly");
  rmSync(file, { force: true });
  return result;
}

/** The constraint on each provider, from the lock that `init` writes; or why it refused. */
export function requirements(place: Place): Record<string, string> | string {
  const { passed, error } = init(place);
  if (!passed) return error;
  const file = path.join(place.directory, LOCK);
  const blocks = existsSync(file) ? [...readFileSync(file, "utf8").matchAll(/^provider "(.*)" \{([^}]*)/gm)] : [];
  return Object.fromEntries(
    blocks.map(([, address, body = ""]) => [address, /constraints = "(.*)"/.exec(body)?.[1] ?? ""]),
  );
}
