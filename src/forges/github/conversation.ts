// What the Action writes on the pull request itself: the comment and the suggestions.
import type { MarkdownOptions } from "../../report/markdown.js";
import { commentBody, commentMarker, failureBody, hasNews, writeComment } from "./comment.js";
import type { PullRequestEvent } from "./context.js";
import type { Examination } from "./examine.js";
import type { Job } from "./job.js";
import { frameOf } from "./presentation.js";
import { lastLabelEvent, type PullRequest, readPullRequest } from "./pull-request.js";
import { postSuggestions } from "./suggestion-review.js";

const PERMISSION = "pull-requests: write";

export async function converse(
  job: Job,
  event: PullRequestEvent,
  examination: Examination,
  options: MarkdownOptions,
): Promise<void> {
  const { api, inputs, mishaps, runner } = job;
  const { review, lines } = examination;
  const commenting = inputs.comment !== "never";
  const suggesting = inputs.suggestions && review.findings.some((finding) => finding.fix.length);
  if (!commenting && !suggesting) return;

  const read = (): Promise<PullRequest> =>
    readPullRequest(api, event.number, commenting ? commentMarker(inputs.scope) : undefined);
  // Read again, just before writing: the review may have taken minutes.
  const current = read().then((pull) => {
    if (!isSuperseded(pull, examination.pull, event, inputs.acceptLabel)) return pull;
    runner.log("The pull request has changed since this run began, so the comment is left to the newer run.");
    return undefined;
  });

  if (commenting) {
    await mishaps.attempt("The comment was not written; the report is in the job summary.", PERMISSION, async () => {
      const pull = await current;
      if (!pull || !(pull.comment || inputs.comment === "always" || hasNews(review))) return;
      await writeComment(api, event.number, commentBody(review, options, pull.comment?.body), pull.comment, read);
    });
  }
  if (suggesting) {
    await mishaps.attempt("No suggestions were posted.", PERMISSION, async () => {
      const pull = await current;
      if (pull) await postSuggestions(api, event.number, pull, review.findings, lines);
    });
  }
}

/** Keeps an earlier run's comment from vouching for a commit that could not be reviewed. */
export async function retractComment(job: Job, event: PullRequestEvent, message: string): Promise<void> {
  const { api, inputs } = job;
  if (inputs.comment === "never") return;
  const read = (): Promise<PullRequest> => readPullRequest(api, event.number, commentMarker(inputs.scope));
  const { comment, headSha } = await read();
  if (!comment || headSha !== event.headSha) return;
  await writeComment(api, event.number, failureBody(message, frameOf(job, headSha), comment.body), comment, read);
}

/** After a push, or after the accept label came or went and the run that this started has already written. */
function isSuperseded(
  now: PullRequest,
  before: PullRequest | undefined,
  event: PullRequestEvent,
  label: string | undefined,
): boolean {
  if (now.headSha !== event.headSha) return true;
  if (!label || !before || !now.comment) return false;
  const changedAt = lastLabelEvent(now, label)?.at;
  return (
    changedAt !== undefined && changedAt !== lastLabelEvent(before, label)?.at && now.comment.updatedAt >= changedAt
  );
}
