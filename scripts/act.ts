// Runs the built Action under the real `act` runner, against the tests' mock of GitHub on a loopback port.
// Usage: npx tsx scripts/act.ts, with act and Node 24 first on PATH. It needs no container engine and no network.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import { checkOut } from "../test/forges/github/mock/checkout.js";
import { pullRequest } from "../test/forges/github/mock/events.js";
import { CLEAN_ENV } from "../test/forges/github/mock/origin.js";
import { bareCopy } from "../test/forges/github/mock/runner.js";
import { MockGitHub } from "../test/forges/github/mock/server.js";
import { TOKEN } from "../test/forges/github/mock/state.js";
import { root, unlockedRoot } from "../test/forges/github/samples.js";

const WORKFLOW = `on: pull_request
jobs:
  review:
    runs-on: ubuntu-latest
    outputs:
      roots: \${{ steps.guard.outputs.affected-roots }}
    steps:
      - uses: actions/checkout@v6
      - id: guard
        uses: acme/tflockguard@v1
        with:
          offline: true
  plan:
    needs: review
    runs-on: ubuntu-latest
    strategy:
      matrix:
        root: \${{ fromJSON(needs.review.outputs.roots) }}
    steps:
      - run: echo "planning $ROOT"
        env:
          ROOT: \${{ matrix.root }}
`;

function versionOf(program: string): string {
  try {
    const env = { ...CLEAN_ENV, HOME: tmpdir(), ACT_DISABLE_VERSION_CHECK: "1" };
    return execFileSync(program, ["--version"], { env, encoding: "utf8" }).trim();
  } catch {
    return `no ${program}`;
  }
}

async function act(github: MockGitHub, action: string): Promise<{ status: number; log: string }> {
  const trigger = pullRequest(github);
  const workspace = await checkOut(github, trigger.sha, { persistCredentials: false });
  const home = mkdtempSync(path.join(github.scratch, "home-"));
  writeFileSync(path.join(home, "event.json"), JSON.stringify(trigger.payload));
  writeFileSync(path.join(home, "workflow.yml"), WORKFLOW);
  const variables = {
    GITHUB_REPOSITORY: "acme/infra",
    GITHUB_SERVER_URL: github.url,
    GITHUB_API_URL: github.apiUrl,
    GITHUB_GRAPHQL_URL: github.graphqlUrl,
  };
  const args = [
    ["pull_request", "-e", path.join(home, "event.json"), "-W", path.join(home, "workflow.yml")],
    ["-P", "ubuntu-latest=-self-hosted", "--container-daemon-socket", "-", "--pull=false", "--action-offline-mode"],
    ["--no-cache-server", "--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1"],
    ["--local-repository", `acme/tflockguard@v1=${action}`, "-s", `GITHUB_TOKEN=${TOKEN}`],
    Object.entries(variables).flatMap(([name, value]) => ["--env", `${name}=${value}`]),
  ].flat();
  const env = { ...CLEAN_ENV, HOME: home, ACT_DISABLE_VERSION_CHECK: "1" };
  const child = spawn("act", args, { cwd: workspace, env, stdio: ["ignore", "pipe", "pipe"] });
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  console.log(stdout + stderr);
  return { status, log: stdout };
}

// act runs whichever node is first on PATH, whatever action.yml asks for.
const versions = [versionOf("act"), versionOf("node")].join(", ");
if (!/^act version .*, v24\./.test(versions)) {
  console.error(`Found ${versions}. Put act and Node 24 first on PATH; both are on conda-forge.`);
  process.exit(2);
}

const github = await MockGitHub.start();
try {
  const action = bareCopy(path.join(github.scratch, "action"));
  github.push("main", root("live/app"));

  github.push("feature", unlockedRoot("live/new"));
  const blocked = await act(github, action);
  assert.equal(blocked.status, 1);
  assert.match(blocked.log, /read from the checkout/);
  assert.match(blocked.log, /::error .*lock-missing.*file=live\/new\/main\.tf/);
  assert.match(github.comments[0]?.body ?? "", /1 problem blocks this pull request/);

  github.push("feature", root("live/new"));
  const fixed = await act(github, action);
  assert.equal(fixed.status, 0);
  assert.match(fixed.log, /planning live\/new/);
  assert.equal(github.comments.length, 1);
  assert.match(github.comments[0]?.body ?? "", /are fixed/);

  console.log(`Passed with ${versions}: a missing lock blocked, then its fix passed and fed a job matrix.`);
} finally {
  github.stop();
}
