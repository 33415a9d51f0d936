import type { Review } from "../../common/result.js";
import { inert, shorten } from "../../common/wording.js";
import { headline } from "../../report/headline.js";
import { type MarkdownOptions, renderMarkdown } from "../../report/markdown.js";
import { annotationsOf } from "./annotations.js";
import { type Api, NO_RETRY, writeOnce } from "./api.js";

const ANNOTATIONS_PER_REQUEST = 50;
const MAX_SUMMARY_BYTES = 65_000;
const LEVEL = { error: "failure", warning: "warning", notice: "notice" } as const;

/** Publishes every annotation, which a step cannot. */
export async function publishCheckRun(api: Api, review: Review, sha: string, options: MarkdownOptions): Promise<void> {
  const { checks } = (await api.client()).rest;
  const { scope = ".", subject = "change" } = options;
  const annotations = annotationsOf(review).map(({ severity, title, message, file, line }) => ({
    path: file,
    start_line: line,
    end_line: line,
    annotation_level: LEVEL[severity],
    title,
    message,
  }));
  const limit = { bytes: MAX_SUMMARY_BYTES, whereToLook: "The job's log has everything." };
  const output = {
    title: headline(review, subject),
    summary: renderMarkdown(review, { ...options, isComplete: true, limit }),
  };

  // It is complete from the start, so a failure further on cannot leave it pending.
  const { data: run } = await checks.create({
    ...api.repo,
    // Not plain "tflockguard", which is what people call the job that they make required.
    name: scope === "." ? "tflockguard report" : `tflockguard report (${inert(shorten(scope, 80))})`,
    head_sha: sha,
    status: "completed",
    conclusion: review.verdict === "pass" ? "success" : "failure",
    output: { ...output, annotations: annotations.slice(0, ANNOTATIONS_PER_REQUEST) },
  });
  const target = { ...api.repo, check_run_id: run.id };
  for (let sent = ANNOTATIONS_PER_REQUEST; sent < annotations.length; sent += ANNOTATIONS_PER_REQUEST) {
    const batch = annotations.slice(sent, sent + ANNOTATIONS_PER_REQUEST);
    // An update appends its annotations, so sending one twice would show them twice.
    await writeOnce(
      () => checks.update({ ...target, output: { ...output, annotations: batch }, ...NO_RETRY }),
      async () => (await checks.get(target)).data.output.annotations_count > sent,
    );
  }
}
