// Reviews the last commits of a repository that move a version, and counts how many were examined, and why not.
// Usage: npx tsx scripts/replay.ts [--last 20] [--matching REGEX] [--offline] [--probe GLOB]... [--keep DIRECTORY] REPOSITORY...
import { spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { groupBy, unique } from "../src/common/collections.js";
import type { Change, Review } from "../src/common/result.js";
import { commentBody, footerFor, lineUrl } from "../src/forges/comment.js";
import { withRun } from "../src/net/run.js";
import { hasUnreadChange } from "../src/report/headline.js";
import { renderJson } from "../src/report/json.js";
import { review } from "../src/review.js";
import { openTrees } from "../src/tree/open.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    last: { type: "string", default: "20" },
    // A commit is looked at if it changes a line that matches.
    matching: { type: "string", default: "version[[:space:]]*=|[?&]ref=" },
    offline: { type: "boolean" },
    probe: { type: "string", multiple: true },
    keep: { type: "string" },
  },
});
if (!positionals.length || !(Number(values.last) > 0)) {
  console.error("Name at least one git repository, and give --last a number.");
  process.exit(2);
}

interface Replayed {
  result: Review;
  commentBytes: number;
}

const MOVES: Change["kind"][] = ["major", "minor", "patch", "downgrade", "source", "unlocked"];

function movesVersion({ kind, coverage }: Change): boolean {
  return MOVES.includes(kind) || coverage !== "full";
}

/** Newest first, as they landed on the branch. A commit without a parent has nothing to be compared with. */
async function* candidatesIn(repository: string): AsyncGenerator<string> {
  const args = ["log", "--first-parent", "--min-parents=1", "--no-patch", "--format=%H", `-G${values.matching}`];
  const git = spawn("git", [...args, "--", "*.tf", "*.tofu", "*.hcl"], {
    cwd: repository,
    env: { ...process.env, GIT_FLUSH: "1" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  try {
    yield* createInterface({ input: git.stdout });
  } finally {
    git.kill();
  }
}

async function replay(repository: string, commit: string): Promise<Replayed | undefined> {
  const trees = await openTrees(repository, { base: `${commit}^`, head: commit });
  const options = { offline: values.offline, probe: values.probe, githubToken: process.env.GITHUB_TOKEN };
  const result = await withRun(options, (run) => review({ ...trees, top: undefined }, run));
  if (!result.changes.some(movesVersion) && !hasUnreadChange(result)) return undefined;

  const name = path.basename(path.resolve(repository));
  // Links are a good part of a comment's size.
  const site = `https://github.com/owner/${name}`;
  const footer = footerFor(commit, "job summary and log", `${site}/actions/runs/10000000000`);
  const linkTo = lineUrl.bind(undefined, `${site}/blob/${commit}`);
  const comment = commentBody(result, "always", { linkTo, footer }, undefined) ?? "";
  if (values.keep) {
    const file = path.join(values.keep, `${name}-${commit.slice(0, 9)}`);
    mkdirSync(values.keep, { recursive: true });
    writeFileSync(`${file}.md`, comment);
    writeFileSync(`${file}.json`, renderJson(result));
  }
  return { result, commentBytes: Buffer.byteLength(comment) };
}

/** Without names and numbers, so that one reason is counted as one. */
function reasonsFor(result: Review): string[] {
  const reasons = result.changes
    .filter(({ coverage }) => coverage !== "full")
    .map(({ subject, why }) => `${subject}: ${why.replace(/.*checked: /, "")}`)
    .map((reason) => reason.replace(/`(probe: )?[^`]*[/.][^`]*`/g, "`$1…`").replace(/\d[\w.]*/g, "N"))
    .map((reason) => reason.replace(/(N (remote )?(module|type))s/g, "$1"));
  return unique([...reasons, ...(hasUnreadChange(result) ? ["a version moves in a file that no root reads"] : [])]);
}

function summarise(title: string, commits: Replayed[]): void {
  const amount = (coverage: string): number => commits.filter(({ result }) => result.coverage === coverage).length;
  const sizes = commits.map(({ commentBytes }) => commentBytes).sort((a, b) => a - b);
  console.log(
    `${title}: ${commits.length} commits, ${amount("full")} examined in full, ${amount("partial")} in part, ` +
      `${amount("none")} not at all. Comments: median ${sizes[sizes.length >> 1] ?? 0} bytes, largest ${sizes.at(-1) ?? 0}.`,
  );
  const reasons = groupBy(
    commits.flatMap(({ result }) => reasonsFor(result)),
    (reason) => reason,
  );
  for (const [reason, { length }] of [...reasons].sort(([, a], [, b]) => b.length - a.length))
    console.log(`  ${String(length).padStart(4)}  ${reason}`);
}

const all: Replayed[] = [];
for (const repository of positionals) {
  const commits: Replayed[] = [];
  for await (const commit of candidatesIn(repository)) {
    if (commits.length >= Number(values.last)) break;
    const replayed = await replay(repository, commit);
    if (!replayed) continue;
    // The reports of a large repository do not all fit in memory.
    commits.push({ ...replayed, result: { ...replayed.result, findings: [], roots: [] } });
    if (!replayed.result.changes.some(({ coverage, risk }) => coverage !== "full" && risk === "low")) continue;
    console.error(`${commit} has a change that is called low, and was not examined.`);
    process.exitCode = 1;
  }
  summarise(path.basename(path.resolve(repository)), commits);
  all.push(...commits);
}
if (positionals.length > 1) summarise("In all", all);
