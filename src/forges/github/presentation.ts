import type { Location } from "../../common/result.js";
import type { MarkdownOptions } from "../../report/markdown.js";
import { codeSpan } from "../../report/markdown/inline.js";
import { footerFor, lineUrl } from "../comment.js";
import { isAcceptable } from "./accept-label.js";
import type { Examination } from "./examine.js";
import type { Job } from "./job.js";

/** What every Markdown text of a run has, with a review or without. */
export function frameOf({ context, inputs }: Job, sha: string): MarkdownOptions {
  return {
    scope: inputs.scope,
    subject: "number" in context.event ? "pull request" : "change",
    footer: footerFor(sha, "job summary and log", context.runUrl),
  };
}

/** The frame, with links to the lines and the way to accept an upgrade. */
export function presentationOf(job: Job, { review, commits, lines }: Examination): MarkdownOptions {
  const { repositoryUrl, event } = job.context;
  const linkTo = (place: Location): string => {
    const sha = lines.shown.fileAt(place.file) ? commits.shown : commits.head;
    return lineUrl(`${repositoryUrl}/blob/${sha}`, place);
  };
  const label = event.kind === "pull-request" && !review.acceptance ? job.inputs.acceptLabel : undefined;
  const blocking = review.findings.filter((finding) => finding.blocking);
  const rest = blocking.every(isAcceptable) ? "" : " It does not cover the other problems above.";
  const advice =
    label && blocking.some(isAcceptable)
      ? `If the upgrade is meant to do this, accept it with the ${codeSpan(label)} label.${rest}`
      : undefined;
  return { ...frameOf(job, commits.shown), linkTo, advice };
}
