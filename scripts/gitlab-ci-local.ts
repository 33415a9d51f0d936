// Runs templates/gitlab.yml under gitlab-ci-local, against the tests' mock of GitLab on a loopback port.
// Usage: npx tsx scripts/gitlab-ci-local.ts, with gitlab-ci-local, rsync and Node 24 on PATH. It needs no container engine
// and no network.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import path from "node:path";
import { text } from "node:stream/consumers";
import { CLEAN_ENV } from "../test/forges/github/mock/origin.js";
import { root, unlockedRoot } from "../test/forges/github/samples.js";
import { MockGitLab, type PipelineKind } from "../test/forges/gitlab/mock.js";

const gitlab = await MockGitLab.start();

async function pipeline(kind: PipelineKind): Promise<{ status: number; rules: string[] }> {
  const { CI_PROJECT_DIR: cwd = "", ...variables } = await gitlab.startJob(kind);
  const args = Object.entries(variables).flatMap(([name, value]) => ["--variable", `${name}=${value}`]);
  const env = { ...CLEAN_ENV, HOME: gitlab.scratch, npm_config_offline: "true", npm_config_update_notifier: "false" };
  const child = spawn("gitlab-ci-local", ["--force-shell-executor", "--shell-isolation", ...args], {
    cwd,
    env,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  console.log(stdout + stderr);
  const report = path.join(cwd, ".gitlab-ci-local/builds/tflockguard/gl-code-quality-report.json");
  const items: { check_name: string }[] = JSON.parse(readFileSync(report, "utf8"));
  return { status, rules: items.map((item) => item.check_name) };
}

try {
  const tarball = execFileSync("npm", ["pack", "--silent", "--pack-destination", gitlab.scratch], { encoding: "utf8" });
  const inputs = { package: path.join(gitlab.scratch, tarball.trim()), args: "--offline --root live/*" };
  gitlab.push("main", {
    ...root("live/app"),
    "ci/tflockguard.yml": readFileSync("templates/gitlab.yml"),
    ".gitlab-ci.yml": JSON.stringify({ include: [{ local: "ci/tflockguard.yml", inputs }] }),
  });

  gitlab.push("feature", unlockedRoot("live/new"));
  assert.deepEqual(await pipeline("detached"), { status: 1, rules: ["lock-missing"] });
  assert.match(gitlab.notes[0]?.body ?? "", /1 problem blocks this merge request/);

  gitlab.push("feature", root("live/new"));
  assert.deepEqual(await pipeline("merged_result"), { status: 0, rules: [] });
  assert.equal(gitlab.notes.length, 1);
  assert.match(gitlab.notes[0]?.body ?? "", /are fixed/);

  gitlab.push("main", unlockedRoot("live/old"));
  assert.deepEqual(await pipeline("branch"), { status: 0, rules: ["lock-missing"] });

  console.log("Passed: a missing lock blocked, its fix passed, and the default branch was audited without failing.");
} finally {
  gitlab.stop();
}
