import { expect } from "vitest";
import { findingsOf, shallowTest as test } from "./harness.js";
import { pullRequestTarget } from "./mock/events.js";
import { configuration, many, root, unlockedRoot } from "./samples.js";

const OURS = ["new lock-missing live/ours/main.tf"];
const distinct = (directory: string) => ({ ...root(directory), [`${directory}/name.tf`]: `# ${directory}\n` });

test("with no checkout the review is the same as with one", async ({ github, run }) => {
  github.push("feature", {
    ...unlockedRoot("live/ours"),
    ".gitattributes": "live/ours export-ignore\n",
    "shared/versions.txt": configuration("~> 1.0"),
    "live/linked/main.tf": { symlink: "../../shared/versions.txt" },
    "live/latin1/main.tf": Buffer.from(`# caf\u00e9\n${configuration("~> 1.0")}`, "latin1"),
    "live/utf16/main.tf": Buffer.from(`\ufeff${configuration("~> 1.0")}`, "utf16le"),
    "live/long/main.tf": `${"# filler\n".repeat(60_000)}${configuration("~> 1.0")}`,
    "live/huge/main.tf": "#".repeat(11 * 1024 * 1024),
    "live/app/empty.tf": "",
  });
  github.push("main", unlockedRoot("live/theirs"));
  const withGit = await run();
  const withApi = await run({ checkout: false });
  expect(findingsOf(withApi)).toEqual(expect.arrayContaining([...OURS, "new lock-missing live/long/main.tf"]));
  expect(withApi.summary).toBe(withGit.summary);
  expect(
    github.requests.filter((request) => request.includes("git/blobs")),
    "latin1, utf16 and long",
  ).toHaveLength(3);
});

test("1,200 files take a few requests out of the hour's thousand", async ({ github, run }) => {
  github.push("main", many(1200, distinct));
  github.push("feature", unlockedRoot("live/ours"));
  expect(findingsOf(await run({ checkout: false }))).toEqual(OURS);
  expect(github.requests.length).toBeLessThan(20);
});

test.for([
  { blobsPerQuery: 30, byRest: 0 },
  { blobsPerQuery: 0, byRest: 42 },
])("when queries for over $blobsPerQuery blobs time out, the files still arrive", async (limits, { github, run }) => {
  github.blobsPerQuery = limits.blobsPerQuery;
  github.push("main", many(40, distinct));
  github.push("feature", unlockedRoot("live/ours"));
  expect(findingsOf(await run({ checkout: false }))).toEqual(OURS);
  expect(github.requests.filter((request) => request.includes("git/blobs"))).toHaveLength(limits.byRest);
});

test("a truncated listing is completed, and what the trees share is listed once", async ({ github, run }) => {
  github.treeLimit = 20;
  github.push("main", { ...many(4, distinct, "a/r"), ...many(4, distinct, "b/r") });
  github.push("feature", unlockedRoot("live/ours"));
  expect(findingsOf(await run({ checkout: false }))).toEqual(OURS);
  const shared = `GET git/trees/${github.origin.git("rev-parse", "main:a")}`;
  expect(github.requests.filter((request) => request === shared)).toHaveLength(1);
});

test("under pull_request_target the pull request is data, and never enters the clone", async ({ github, run }) => {
  github.push("feature", unlockedRoot("live/ours"));
  github.push("main", unlockedRoot("live/theirs"));
  const step = await run({ on: pullRequestTarget(github) });
  expect(findingsOf(step)).toEqual(OURS);
  expect(github.comments).toHaveLength(1);
  expect(github.gitRequests).toBe(0);
});

test("files that cannot be read give status 2, never a pass", async ({ github, run }) => {
  github.push("feature", unlockedRoot("live/ours"));
  github.afterRequest = (request) => request.includes("git/trees") && github.exhaustRateLimit();
  const step = await run({ checkout: false });
  expect(step.status).toBe(2);
  expect(step.annotations).toMatchObject([{ name: "error", message: expect.stringContaining("rate limit") }]);
});

test.for([{}, false] as const)(
  "GitHub Enterprise Server's addresses work (checkout: %o)",
  async (checkout, { github, run }) => {
    github.enterprise = true;
    github.push("feature", unlockedRoot("live/ours"));
    const step = await run({ checkout, with: { "check-run": "true" } });
    expect(findingsOf(step)).toEqual(OURS);
    expect(step.warnings).toEqual([]);
    expect([github.comments.length, github.checkRuns.length]).toEqual([1, 1]);
  },
);
