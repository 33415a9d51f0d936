// The text of our comment, on any forge.
import { isIntroduced, type Location, needsAttention, type Review } from "../common/result.js";
import { hasUnreadChange } from "../report/headline.js";
import { type MarkdownOptions, renderFailure, renderMarkdown } from "../report/markdown.js";
import { codeSpan, link } from "../report/markdown/inline.js";

export const COMMENT_MODES = ["auto", "always", "never"] as const;
export type CommentMode = (typeof COMMENT_MODES)[number];

/** On the second line once a run has failed. It affects only wording, since any workflow could edit it in. */
const BLOCKED_BEFORE = "<!-- tflockguard:v1 blocked-before -->";

/** The first line of our comment. Comments on open pull requests hold it, so it must never change. */
export function commentMarker(scope: string): string {
  return `<!-- tflockguard:v1 comment path=${encodeURIComponent(scope).replaceAll("-", "%2D")} -->`;
}

/** Whether `comment: auto` starts a comment. */
function hasNews(review: Review): boolean {
  const findings = review.findings.some((each) => needsAttention(each) || each.status === "accepted");
  return findings || hasUnreadChange(review) || review.changes.length > 0 || review.policyChanges.length > 0;
}

/** Says which commit a text is about, with a link to the job. */
export function footerFor(sha: string, label: string, url: string | undefined): string {
  return `<sub>For commit ${codeSpan(sha.slice(0, 7))}${url ? ` · ${link(label, url)}` : ""}</sub>`;
}

/** The address of a line, below that of its commit's files. */
export function lineUrl(filesUrl: string, { file, line }: Location): string {
  return `${filesUrl}/${file.split("/").map(encodeURIComponent).join("/")}#L${line}`;
}

/** Undefined where no comment is to be started. */
export function commentBody(
  review: Review,
  mode: CommentMode,
  options: MarkdownOptions,
  previous: string | undefined,
): string | undefined {
  if (previous === undefined && mode !== "always" && !hasNews(review)) return undefined;
  const blockedBefore = wasBlocked(previous);
  // A problem that was accepted or configured away has not been fixed.
  const excused = review.policyChanges.length > 0 || review.findings.some((each) => each.status === "accepted");
  const errors = review.findings.some((each) => isIntroduced(each) && each.severity === "error");
  const fixed = blockedBefore && review.verdict === "pass" && !excused && !errors;
  const preface = `✅ The problems that blocked this ${options.subject ?? "change"} earlier are fixed.`;
  const report = renderMarkdown(review, { ...options, preface: fixed ? preface : undefined });
  return withMarkers(report, options, blockedBefore || review.verdict === "fail");
}

/** Takes the place of a report that no longer describes the change. It starts no comment. */
export function failureBody(
  message: string,
  options: MarkdownOptions,
  previous: string | undefined,
): string | undefined {
  return previous && withMarkers(renderFailure(message, options), options, wasBlocked(previous));
}

function wasBlocked(body: string | undefined): boolean {
  return body?.split(/\r?\n/, 2)[1] === BLOCKED_BEFORE;
}

function withMarkers(report: string, { scope = "." }: MarkdownOptions, blocked: boolean): string {
  return [commentMarker(scope), ...(blocked ? [BLOCKED_BEFORE] : []), "", report].join("\n");
}
