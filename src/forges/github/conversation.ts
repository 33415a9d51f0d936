// What the Action writes on the pull request itself: the comment and the suggestions.
import type { MarkdownOptions } from "../../report/markdown.js";
import { commentBody, commentMarker, failureBody } from "../comment.js";
import { keepOneComment, type Thread, type ThreadState } from "../thread.js";
import { isServerError, NO_RETRY, statusOf } from "./api.js";
import type { PullRequestEvent } from "./context.js";
import type { Examination } from "./examine.js";
import type { Job } from "./job.js";
import type { Octokit } from "./octokit.js";
import { frameOf } from "./presentation.js";
import { lastLabelEvent, type PullRequest, readPullRequest } from "./pull-request.js";
import { postSuggestions } from "./suggestion-review.js";

const PERMISSION = "pull-requests: write";
/** GitHub's limit is 65,536 characters. Counting bytes, and leaving room for the markers, stays under it. */
const LIMIT = { bytes: 64_000, whereToLook: "The job summary has more, and the job's log has everything." };

interface PullThread extends Thread {
  read(): Promise<ThreadState & { pull: PullRequest }>;
}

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
  if (event.isAfterClosing) return runner.log("The pull request is closed, so its comment stays as it is.");

  const thread = threadOf(job, event, examination.pull);
  // Read again, just before writing: the review may have taken minutes.
  const current = thread.read().then((state) => {
    if (state.isSuperseded)
      runner.log("The pull request has changed since this run began, so the comment is left to the newer run.");
    return state;
  });

  if (commenting) {
    await mishaps.attempt("The comment was not written; the report is in the job summary.", PERMISSION, async () =>
      keepOneComment(thread, await current, (previous) =>
        commentBody(review, inputs.comment, { ...options, limit: LIMIT }, previous),
      ),
    );
  }
  if (suggesting) {
    await mishaps.attempt("No suggestions were posted.", PERMISSION, async () => {
      const { pull, isSuperseded } = await current;
      if (!isSuperseded) await postSuggestions(api, event.number, pull, review.findings, lines);
    });
  }
}

/** Keeps an earlier run's comment from vouching for a commit that could not be reviewed. */
export async function retractComment(job: Job, event: PullRequestEvent, message: string): Promise<void> {
  if (job.inputs.comment === "never" || event.isAfterClosing) return;
  const thread = threadOf(job, event, undefined);
  const frame = frameOf(job, event.headSha);
  await keepOneComment(thread, await thread.read(), (previous) => failureBody(message, frame, previous));
}

/** `before` is the pull request as the review saw it. */
function threadOf({ api, inputs }: Job, event: PullRequestEvent, before: PullRequest | undefined): PullThread {
  const marker = inputs.comment === "never" ? undefined : commentMarker(inputs.scope);
  const issues = async (): Promise<Octokit["rest"]["issues"]> => (await api.client()).rest.issues;
  return {
    async read() {
      const pull = await readPullRequest(api, event.number, marker);
      const isSuperseded = pull.headSha !== event.headSha || isRelabelled(pull, before, inputs.acceptLabel);
      return { pull, comments: pull.comments, isSuperseded };
    },
    create: async (body) =>
      (await issues()).createComment({ ...api.repo, issue_number: event.number, body, ...NO_RETRY }),
    update: async (id, body) => (await issues()).updateComment({ ...api.repo, comment_id: id, body }),
    remove: async (id) =>
      (await issues()).deleteComment({ ...api.repo, comment_id: id }).catch((error: unknown) => {
        if (statusOf(error) !== 404) throw error;
      }),
    mayPass: isServerError,
  };
}

/** The accept label came or went, and the run that this started may have written already. */
function isRelabelled(now: PullRequest, before: PullRequest | undefined, label: string | undefined): boolean {
  if (!label || !before) return false;
  const changedAt = lastLabelEvent(now, label)?.at;
  if (changedAt === undefined || changedAt === lastLabelEvent(before, label)?.at) return false;
  return now.comments.some(({ updatedAt }) => updatedAt >= changedAt);
}
