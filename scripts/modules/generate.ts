// Made-up modules, and pull requests that move calls of them.
import { execFileSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import path from "node:path";
import { CLEAN_ENV } from "../../test/forges/github/mock/origin.js";
import { writeFiles } from "../../test/support/files.js";
import type { Texts } from "./reduce.js";

type Calls = [address: string, version: string | undefined, count?: number][];

const times = <T>(amount: number, make: (index: number) => T): T[] =>
  Array.from({ length: amount }, (_, index) => make(index));

/** Every call moves. */
export const MODULE_SHAPES: Record<string, { sizes: number[]; calls(size: number, version: string): Calls }> = {
  modules: { sizes: [2, 20, 200], calls: (size, version) => times(size, (index) => [`acme/m${index}/aws`, version]) },
  "calls of one": { sizes: [10, 100, 1000], calls: (size, version) => times(size, () => ["acme/m/aws", version]) },
  "instances of one": { sizes: [10, 100, 1000], calls: (size, version) => [["acme/m/aws", version, size]] },
};

export function rootCalling(calls: Calls): string {
  const blocks = calls.map(
    ([address, version, count], index) =>
      `module "m${index}" {\n  source  = "${address}"\n  version = "${version}"\n${count ? `  count = ${count}\n` : ""}}\n`,
  );
  return `terraform {\n  backend "local" {}\n}\n${blocks.join("")}`;
}

/** Releases 1.0.0 and 2.0.0 of 20 resources. The second changes a default, moves one resource and drops another. */
export function generatedModule(scratch: string): string {
  const release = (size: number, names: string[]): Texts => ({
    "main.tf": [
      `variable "size" {\n  default = ${size}\n}\n`,
      ...times(20, (index) => `variable "v${index}" {\n  default = "${index}"\n}\n`),
      ...times(
        18,
        (index) => `resource "terraform_data" "r${index}" {\n  input = "\${var.v${index}}-\${var.size}"\n}\n`,
      ),
      ...names.map((name) => `resource "terraform_data" "${name}" {}\n`),
    ].join(""),
  });
  const moved = { "moved.tf": "moved {\n  from = terraform_data.old\n  to   = terraform_data.new\n}\n" };
  const directory = path.join(scratch, "terraform-aws-m");
  commitEach(directory, [release(1, ["old", "dropped"]), { ...release(2, ["new"]), ...moved }]);
  return directory;
}

export function pullRequest(scratch: string, base: Texts, head: Texts): string {
  const directory = mkdtempSync(path.join(scratch, "repository-"));
  commitEach(directory, [base, head]);
  return directory;
}

/** Tags the commits v1.0.0, v2.0.0 and so on. */
export function commitEach(directory: string, commits: Texts[]): void {
  const git = (...args: string[]): unknown => execFileSync("git", args, { cwd: directory, env: CLEAN_ENV });
  for (const [index, files] of commits.entries()) {
    writeFiles(directory, files);
    if (!index) git("init", "--quiet", "--initial-branch=main");
    git("add", "--all");
    git("commit", "--quiet", "--message=change");
    git("tag", `v${index + 1}.0.0`);
  }
}
