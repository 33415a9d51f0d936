import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { packageFile } from "../src/common/package.js";
import { commit, git, repository, scratch } from "./support/scratch.js";
import { pinnedTo, root } from "./support/terraform.js";

const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });
const upgrade = () =>
  repository(pinnedTo("aws", "5.100.0"), {
    ...pinnedTo("aws", "6.0.0"),
    "main.tf": 'resource "aws_eip" "a" {\n  vpc = true\n}\n',
  });

function tarball() {
  const directory = scratch();
  return path.join(directory, run(packageFile(), "npm", "pack", "--silent", "--pack-destination", directory).trim());
}

function gitUrl() {
  const directory = repository();
  for (const name of ["package.json", "package-lock.json", "dist", "data"])
    cpSync(packageFile(name), path.join(directory, name), { recursive: true });
  commit(directory);
  return `git+file://${directory}`;
}

const SCRIPT = `import { review, type Report } from "tflockguard";
const report: Report = await review({ path: "PATH", base: "HEAD~", offline: true });
// @ts-expect-error The types are real, not any.
void report.nothing;
export const rules: string[] = report.findings.map((finding) => finding.rule);
`;

test.for([
  ["tarball", tarball],
  ["git URL", gitUrl],
])("installed from a %s, the command and the typed export work with their data", ([, source]) => {
  const change = upgrade();
  const project = scratch({ "package.json": '{ "type": "module" }', "script.ts": SCRIPT.replace("PATH", change) });
  run(project, "npm", "install", "--offline", "--no-audit", source());
  const { status, stdout } = spawnSync(
    path.join(project, "node_modules/.bin/tflockguard"),
    ["--base", "HEAD~", "--offline"],
    { cwd: change, encoding: "utf8" },
  );
  expect([status, stdout]).toEqual([1, expect.stringContaining("`vpc` is gone")]);
  expect(stdout).not.toContain("did not finish");

  run(
    project,
    process.execPath,
    packageFile("node_modules/typescript/bin/tsc"),
    "--strict",
    "--module",
    "nodenext",
    "--target",
    "es2022",
    "script.ts",
  );
  expect(run(project, process.execPath, "-e", 'import("./script.js").then(({ rules }) => console.log(rules[0]))')).toBe(
    "upgrade-breaks\n",
  );
});

test("each pre-commit hook fails a commit that deletes a lock", () => {
  const cwd = repository(root());
  const statuses = () =>
    parse(readFileSync(packageFile(".pre-commit-hooks.yaml"), "utf8")).map(({ entry }) => {
      const [script, ...args] = entry.split(" ");
      return spawnSync(packageFile(script), args, { cwd }).status;
    });
  expect(statuses()).toEqual([0, 0]);
  git(cwd, "rm", "--quiet", ".terraform.lock.hcl");
  expect(statuses()).toEqual([1, 1]);
});
