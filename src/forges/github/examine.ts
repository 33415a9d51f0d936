import { UserError } from "../../common/errors.js";
import type { Review } from "../../common/result.js";
import { code } from "../../common/wording.js";
import { withRun } from "../../net/run.js";
import { review } from "../../review.js";
import type { Tree } from "../../tree/tree.js";
import { establishAcceptance, type LabelState, readLabels, warnOfUnusedLabel } from "./accept-label.js";
import { openCheckout } from "./checkout.js";
import { chooseCommits, type Commits } from "./commits.js";
import type { Job } from "./job.js";
import { LineMap } from "./lines.js";
import type { PullRequest } from "./pull-request.js";
import { GitHubRepository } from "./repository.js";

export interface Examination {
  commits: Commits;
  /** With the lines of the commit that GitHub shows. */
  review: Review;
  /** With the lines of the commit in the workspace, to which a SARIF upload is attached. */
  reviewOfCheckout: Review;
  lines: LineMap;
  /** As it was before the review, if its labels were read. */
  pull?: PullRequest;
}

/** Finds the commits that the event is about and reviews them. It publishes nothing. */
export async function examine(job: Job): Promise<Examination> {
  const { runner, context, inputs, api, mishaps } = job;
  const { event } = context;
  const labels = readLabels(job);

  // A privileged job's clone is of the base branch, and later steps trust it: nothing from a fork goes into it.
  const privileged = event.kind === "pull-request" && event.privileged;
  const checkout = privileged ? undefined : await openCheckout(context, inputs.token, runner);
  const repository = new GitHubRepository(api, checkout, (text) => runner.log(text));
  const commits = await chooseCommits(context, repository, mishaps);
  runner.log(describe(commits, checkout !== undefined));
  await repository.expect([commits.head, commits.shown, commits.base ?? commits.head]);
  const [head, shown, base] = await Promise.all([
    repository.tree(commits.head),
    repository.tree(commits.shown),
    commits.base === undefined ? undefined : repository.tree(commits.base),
  ]);

  const scope = findScope(inputs.scope, base ? [head, base] : [head]);

  const { pull, problem: unread } = await labels;
  const label: LabelState =
    pull && inputs.acceptLabel ? await establishAcceptance(inputs.acceptLabel, pull, job, repository, commits) : {};
  const onProgress = (message: string): void => runner.log(`tflockguard: ${message}`);
  // A privileged job's workspace holds another commit, and nothing of it is read.
  const input = { head, base, scope, acceptance: label.acceptance, top: checkout && context.workspace };
  const result = await withRun({ ...inputs.settings, onProgress }, async (run) => {
    const reviewed = await review(input, run);
    return inputs.suggestions ? (await import("../../edits/suggestions.js")).withFixes(reviewed, input, run) : reviewed;
  });

  warnOfUnusedLabel(job, result.findings, label, unread);

  const lines = await LineMap.between(head, shown, result);
  const relocated = lines.relocate(result);
  const reviewOfCheckout = repository.checkedOut === commits.shown ? relocated : result;
  return { commits, review: relocated, reviewOfCheckout, lines, pull };
}

/** A misspelt `path` holds no roots, and would pass every pull request. */
function findScope(path: string, trees: Tree[]): string {
  const found = trees.map((tree) => tree.resolve(path)).find(({ kind }) => kind === "directory");
  if (found) return found.path;
  throw new UserError(
    `The input \`path\` is ${code(path)}, but no such directory is committed. ` +
      "Give it from the top of the repository, wherever that is checked out.",
  );
}

function describe({ head, base }: Commits, fromGit: boolean): string {
  const work = base ? `Comparing ${head.slice(0, 7)} with ${base.slice(0, 7)}` : `Auditing ${head.slice(0, 7)}`;
  return `${work}, read ${fromGit ? "from the checkout's git objects" : "through GitHub's API"}.`;
}
