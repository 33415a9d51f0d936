// Makes fixtures/example into a pull request in a scratch repository, and reviews it with the built CLI.
// It needs only Node and git. Further arguments go to the CLI, as in `npm run example -- --format markdown`.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const inProject = (file) => fileURLToPath(new URL(`../${file}`, import.meta.url));
const repository = mkdtempSync(path.join(tmpdir(), "tflockguard-example-"));
const settings = ["user.name=example", "user.email=example@example.invalid", "commit.gpgsign=false"];
const git = (...args) =>
  execFileSync("git", [...settings.flatMap((setting) => ["-c", setting]), ...args], { cwd: repository });

try {
  git("init", "--quiet");
  for (const side of ["base", "head"]) {
    cpSync(inProject(`fixtures/example/${side}`), repository, { recursive: true });
    git("add", "--all", "--force");
    git("commit", "--quiet", "--no-verify", "--message", side);
  }
  const args = [inProject("dist/cli.js"), "check", "--base", "HEAD~", "--offline", ...process.argv.slice(2)];
  const { status } = spawnSync(process.execPath, args, { cwd: repository, stdio: "inherit" });
  // The example is meant to fail its review, so only a run that could not finish is a failure here.
  process.exitCode = status === 0 || status === 1 ? 0 : 2;
} finally {
  rmSync(repository, { recursive: true, force: true });
}
