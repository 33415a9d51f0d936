import { isIntroduced, needsAttention, type Review } from "../../common/result.js";
import { type MarkdownOptions, renderFailure, renderMarkdown } from "../../report/markdown.js";
import { type Api, NO_RETRY, writeOnce } from "./api.js";
import type { PullRequest } from "./pull-request.js";

/** GitHub's limit is 65,536 characters. Counting bytes, and leaving room for the markers, stays under it. */
const MAX_BYTES = 64_000;

/** On the second line once a run has failed. It affects only wording, since any workflow could edit it in. */
const BLOCKED_BEFORE = "<!-- tflockguard:v1 blocked-before -->";

/** The first line of our comment. Comments on open pull requests hold it, so it must never change. */
export function commentMarker(scope: string): string {
  return `<!-- tflockguard:v1 comment path=${encodeURIComponent(scope).replaceAll("-", "%2D")} -->`;
}

/** Whether `comment: auto` starts a comment. */
export function hasNews(review: Review): boolean {
  const findings = review.findings.some((each) => needsAttention(each) || each.status === "accepted");
  return findings || review.changes.length > 0 || review.policyChanges.length > 0;
}

export function commentBody(review: Review, options: MarkdownOptions, previous: string | undefined): string {
  const blockedBefore = wasBlocked(previous);
  // A problem that was accepted or configured away has not been fixed.
  const excused = review.policyChanges.length > 0 || review.findings.some((each) => each.status === "accepted");
  const errors = review.findings.some((each) => isIntroduced(each) && each.severity === "error");
  const fixed = blockedBefore && review.verdict === "pass" && !excused && !errors;
  const report = renderMarkdown(review, {
    ...options,
    preface: fixed ? "✅ The problems that blocked this pull request earlier are fixed." : undefined,
    limit: { bytes: MAX_BYTES, whereToLook: "The job summary has more, and the job's log has everything." },
  });
  return withMarkers(report, options, blockedBefore || review.verdict === "fail");
}

/** Takes the place of a report that no longer describes the pull request. */
export function failureBody(message: string, options: MarkdownOptions, previous: string): string {
  return withMarkers(renderFailure(message, options), options, wasBlocked(previous));
}

/** Updates the comment in place, or creates it. `findAgain` looks for it after a failure that may not have been one. */
export async function writeComment(
  api: Api,
  number: number,
  body: string,
  existing: PullRequest["comment"],
  findAgain: () => Promise<PullRequest>,
): Promise<void> {
  const { issues } = (await api.client()).rest;
  if (!existing) {
    await writeOnce(
      () => issues.createComment({ ...api.repo, issue_number: number, body, ...NO_RETRY }),
      async () => (await findAgain()).comment !== undefined,
    );
  } else if (existing.body.trim() !== body.trim()) {
    await issues.updateComment({ ...api.repo, comment_id: existing.id, body });
  }
}

function wasBlocked(body: string | undefined): boolean {
  return body?.split(/\r?\n/, 2)[1] === BLOCKED_BEFORE;
}

function withMarkers(report: string, { scope = "." }: MarkdownOptions, blocked: boolean): string {
  return [commentMarker(scope), ...(blocked ? [BLOCKED_BEFORE] : []), "", report].join("\n");
}
