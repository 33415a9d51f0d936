// Real directories and git repositories, removed when the test ends.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import path from "node:path";
import { packageFile } from "../../src/common/package.js";
import { review } from "../../src/index.js";
import { scratchDirectory } from "./directory.js";
import { writeFiles } from "./files.js";

export { writeFiles };

export function scratch(files = {}) {
  const directory = path.join(scratchDirectory(), "repository");
  mkdirSync(directory);
  writeFiles(directory, files);
  return directory;
}

export const git = (cwd, ...args) => gitWith({}, cwd, args);

export function gitWith(variables, cwd, args) {
  const env = { ...process.env, ...variables, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
  return execFileSync("git", [...identity, ...args], { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();
}

export function commit(directory, files = {}) {
  writeFiles(directory, files);
  git(directory, "add", "--all");
  git(directory, "commit", "--quiet", "--allow-empty", "--message", "change");
}

/** A repository with one commit for each set of files. */
export function repository(...commits) {
  const directory = scratch();
  git(directory, "init", "--quiet", "--initial-branch=main");
  for (const files of commits) commit(directory, files);
  return directory;
}

export const audit = (files, options = {}) => review({ path: scratch(files), offline: true, ...options });

export const pullRequest = (files, change, options = {}) =>
  review({ path: repository(files, change), base: "HEAD~", offline: true, ...options });

/** Runs the built CLI. */
export function cli(cwd, args, env = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [packageFile("dist/cli.js"), ...args], {
    cwd,
    encoding: "utf8",
    env: { PATH: process.env.PATH, ...env },
    maxBuffer: 1 << 28,
  });
  return { status, stdout, stderr };
}

/** Each finding as "rule status file:line", for comparing whole reports. */
export const brief = ({ findings }) =>
  findings.map(({ rule, status, file, line }) => `${rule} ${status} ${file}:${line}`);
