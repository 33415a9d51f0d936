import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { test as base, expect } from "vitest";
import { packageFile } from "../../../src/common/package.js";
import { runGitlabJob } from "../../../src/forges/gitlab/job.js";
import { inertForGitlab } from "../../../src/forges/gitlab/note.js";
import { cli, git, scratch, writeFiles } from "../../support/scratch.js";
import { configuration, lock, root, unlockedRoot } from "../github/samples.js";
import { BOT, JOB_TOKEN, MockGitLab, PERSON } from "./mock.js";

const MARKER = "<!-- tflockguard:v1 comment path=. -->";

/* eslint-disable no-empty-pattern -- Vitest reads a fixture's needs from the pattern. */
const test = base.extend<{ gitlab: MockGitLab }>({
  gitlab: async ({}, use) => {
    const gitlab = await MockGitLab.start();
    gitlab.push("main", root("live/app"));
    gitlab.push("feature", unlockedRoot("live/ours"));
    await use(gitlab);
    gitlab.stop();
  },
});

function reportOf({ CI_PROJECT_DIR }) {
  const file = path.join(CI_PROJECT_DIR, "gl-code-quality-report.json");
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
}

async function run(env, { mode = "auto", directory = "." } = {}) {
  const log = [];
  const options = { offline: true, onProgress: (line) => log.push(line) };
  const { verdict, findings } = await runGitlabJob(path.join(env.CI_PROJECT_DIR, directory), mode, options, env);
  return { verdict, files: findings.map(({ file }) => file), log, report: reportOf(env) };
}

test.for(["detached", "merged_result", "merge_train"] as const)(
  "a %s pipeline is charged with its own changes alone, from a clone of depth 1",
  async (kind, { gitlab }) => {
    gitlab.push("main", unlockedRoot("live/theirs"));
    const job = await run(await gitlab.startJob(kind));
    expect(job).toMatchObject({ verdict: "fail", files: ["live/ours/main.tf"], log: [] });
    expect(gitlab.notes).toMatchObject([{ body: expect.stringContaining("1 problem blocks this merge request") }]);
  },
);

test("the built command fails the job, then passes it and says so in the same note", async ({ gitlab }) => {
  const job = async () => {
    const env = { PATH: process.env.PATH, ...(await gitlab.startJob("detached")) };
    const args = [packageFile("dist/cli.js"), "gitlab", ".", "--offline"];
    return promisify(execFile)(process.execPath, args, { cwd: env.CI_PROJECT_DIR, env });
  };
  await expect(job()).rejects.toMatchObject({ code: 1, stdout: expect.stringContaining("lock-missing") });
  expect(gitlab.notes[0].body).toContain(`/-/blob/${gitlab.origin.tip("feature")}/live/ours/main.tf#L`);
  gitlab.push("feature", root("live/ours"));
  expect((await job()).stderr).toBe("");
  expect(gitlab.notes).toMatchObject([{ id: 1, body: expect.stringContaining("are fixed") }]);
});

test("the report has the old problems too, under the default branch's fingerprints", async ({ gitlab }) => {
  const ignored = configuration("~> 1.0").replace("{", "{ # tflockguard:ignore lock-missing -- retired");
  gitlab.push("main", { ...unlockedRoot("live/old"), "live/retired/main.tf": ignored });
  const audit = await run(await gitlab.startJob("branch"));
  expect(audit.report).toEqual([
    {
      check_name: "lock-missing",
      description: expect.stringContaining("live/old"),
      fingerprint: expect.stringMatching(/^\w{32}$/),
      severity: "major",
      location: { path: "live/old/main.tf", lines: { begin: 1 } },
    },
  ]);
  expect(gitlab.requests).toEqual([]);
  const { report } = await run(await gitlab.startJob("merged_result"));
  expect(report).toMatchObject([{ location: { path: "live/ours/main.tf" } }, ...audit.report]);
});

test("--format gitlab prints that report anywhere", () => {
  const { status, stdout } = cli(scratch(unlockedRoot("live")), ["--offline", "--format", "gitlab"]);
  expect([status, JSON.parse(stdout)]).toMatchObject([1, [{ check_name: "lock-missing" }]]);
});

test("a lock that an earlier script wrote does not hide a missing one", async ({ gitlab }) => {
  const env = await gitlab.startJob("detached");
  writeFiles(env.CI_PROJECT_DIR, { "live/ours/.terraform.lock.hcl": lock("1.2.0") });
  expect((await run(env)).verdict).toBe("fail");
});

test("the base is fetched with the job's own address if origin has no credentials", async ({ gitlab }) => {
  const env = await gitlab.startJob("detached");
  git(env.CI_PROJECT_DIR, "remote", "set-url", "origin", `${gitlab.url}/acme/infra.git`);
  expect((await run(env)).files).toEqual(["live/ours/main.tf"]);
  expect(readFileSync(path.join(env.CI_PROJECT_DIR, ".git/config"), "utf8")).not.toContain(JOB_TOKEN);
});

test("a base that is gone gives no report, and withdraws the earlier verdict", async ({ gitlab }) => {
  gitlab.note(BOT, `${MARKER}\nnothing blocks`);
  const env = { ...(await gitlab.startJob("detached")), CI_MERGE_REQUEST_DIFF_BASE_SHA: "1".repeat(40) };
  await expect(run(env)).rejects.toThrow("could not be fetched");
  expect(reportOf(env)).toBeUndefined();
  expect(gitlab.notes).toMatchObject([{ body: expect.stringContaining("could not run") }]);
  expect(gitlab.notes[0].body).not.toContain(JOB_TOKEN);
  await expect(run({ ...env, CI_MERGE_REQUEST_DIFF_BASE_SHA: "--all" })).rejects.toThrow("DIFF_BASE_SHA");
});

test("our note is found on a later page, and people's copies of it are left alone", async ({ gitlab }) => {
  const copy = gitlab.note(PERSON, `${MARKER}\nmine`);
  for (let index = 0; index < 120; index++) gitlab.note(PERSON, "+1");
  const ours = gitlab.note(BOT, `${MARKER}\nold`);
  const env = await gitlab.startJob("detached");
  await run(env);
  expect([gitlab.notes.length, copy.body, ours.body]).toEqual([
    122,
    `${MARKER}\nmine`,
    expect.stringContaining("live/ours"),
  ]);
  await run(env);
  expect(gitlab.requests.filter((request) => !request.startsWith("GET"))).toEqual([`PUT MR/notes/${ours.id}`]);
});

test("auto starts no note without news, and each PATH has its own", async ({ gitlab }) => {
  const env = await gitlab.startJob("detached");
  await run(env, { directory: "live/app" });
  await run(env, { mode: "never" });
  expect(gitlab.notes).toEqual([]);
  await run(env, { directory: "live/app", mode: "always" });
  await run(env, { directory: "live/ours" });
  expect(gitlab.notes).toHaveLength(2);
});

test("two jobs at once leave one note, and a job for an older commit leaves it alone", async ({ gitlab }) => {
  const [first, second] = [await gitlab.startJob("detached"), await gitlab.startJob("merged_result")];
  const waiting = [];
  gitlab.beforeRequest = (request) =>
    request.startsWith("POST")
      ? new Promise((resolve) => waiting.push(resolve) === 2 && waiting.forEach((release) => release()))
      : undefined;
  expect(await Promise.all([run(first), run(second)])).toMatchObject([{ log: [] }, { log: [] }]);
  expect(gitlab.notes).toHaveLength(1);

  gitlab.push("feature", root("live/ours"));
  gitlab.notes[0].body = `${MARKER}\nnewer`;
  expect((await run(first)).log).toEqual([expect.stringContaining("newer commit")]);
  expect(gitlab.notes[0].body).toBe(`${MARKER}\nnewer`);
});

test.concurrent.for([
  ["no token", { TFLOCKGUARD_GITLAB_TOKEN: "" }, [], /has no TFLOCKGUARD_GITLAB_TOKEN/],
  ["a token that is refused", { TFLOCKGUARD_GITLAB_TOKEN: JOB_TOKEN }, [], /401.*scope "api"/],
  ["an outage", {}, [{ on: /./, status: 503 }], /503.*Run the job again/],
  ["a silent API", { TFLOCKGUARD_DEADLINE_SECONDS: "0.2" }, [{ on: /./, status: "silence" }], /did not answer/],
])("%s costs the note, and neither verdict nor report", async ([, variables, faults, remark], { gitlab }) => {
  const env = await gitlab.startJob("detached");
  // With the base at hand, the short deadline concerns the API alone.
  git(env.CI_PROJECT_DIR, "fetch", "--quiet", gitlab.origin.directory, "main");
  gitlab.faults = faults;
  const job = await run({ ...env, ...variables });
  expect(job).toMatchObject({
    verdict: "fail",
    report: [{ check_name: "lock-missing" }],
    log: [expect.stringMatching(remark)],
  });
  expect(gitlab.notes).toEqual([]);
});

test.concurrent.for([true, false])(
  "a failed write ends in one note (carried out: %s)",
  async (tookEffect, { gitlab }) => {
    gitlab.faults = [{ on: /POST/, status: 502, times: 1, tookEffect }];
    expect((await run(await gitlab.startJob("detached"))).log).toEqual([]);
    expect(gitlab.requests.filter((request) => request.startsWith("POST"))).toHaveLength(tookEffect ? 1 : 2);
    expect(gitlab.notes).toHaveLength(1);
  },
);

test("text from the merge request becomes no quick action, mention or reference", async ({ gitlab }) => {
  const foreign = "x\\n\\n/approve\\r\\n/merge @all %v1 &2 !3 #4 ~bug";
  gitlab.push("feature", {
    ...unlockedRoot("x\n\n/merge\n\n@all"),
    "live/app/main.tf": configuration(foreign),
    "live/app/note.tf": `# tflockguard:ignore lock-platforms -- /close @all %v1 &2 !3 #4 ~bug\n`,
  });
  await run(await gitlab.startJob("detached"));
  const { body } = gitlab.notes[0];
  expect(body).toContain("/close");
  expect(body).not.toMatch(/^\s*\/|\r/m);
  expect(body.replace(/`[^`]*`|\]\(\S*\)|\\./g, "")).not.toMatch(/@all|%v1|&(amp;)?2|!3|#4|~bug/);
});

test.for([
  ["/merge\n  /approve", "\\/merge\n  \\/approve"],
  ["a\n\r/merge", "a\n\\/merge"],
  ["%v1 &amp;2 `%v1` [a](https://h/a%20b)", "\\%v1 \\&2 `%v1` [a](https://h/a%20b)"],
  ["<!-- tflockguard:v1 comment path=a%2Fb -->", "<!-- tflockguard:v1 comment path=a%2Fb -->"],
])("%j is sent as %j", ([markdown, sent]) => expect(inertForGitlab(markdown)).toBe(sent));
