import { messageOf, UserError } from "../../common/errors.js";
import type { Review } from "../../common/result.js";
import { inert } from "../../common/wording.js";
import { type MarkdownOptions, renderMarkdown } from "../../report/markdown.js";
import { renderText } from "../../report/text.js";
import { annotationsOf, withinCaps } from "./annotations.js";
import { publishCheckRun } from "./check-run.js";
import { converse, retractComment } from "./conversation.js";
import { examine } from "./examine.js";
import { type Job, openJob } from "./job.js";
import { setOutputs, writeSarif } from "./outputs.js";
import { presentationOf } from "./presentation.js";
import type { Annotation, Runner } from "./runner.js";

/** GitHub drops a summary over 1 MiB whole. */
const SUMMARY_LIMIT = { bytes: 1_000_000, whereToLook: "The job's log has everything." };

/** The whole Action, which gives the step's exit status. */
export async function runAction(runner: Runner): Promise<0 | 1 | 2> {
  try {
    return (await judge(openJob(runner))) === "pass" ? 0 : 1;
  } catch (error) {
    if (error instanceof Error && error.stack) runner.debug(error.stack);
    const advice =
      error instanceof UserError ? "" : " Run the job again with debug logging to see where this happened.";
    runner.setOutput("verdict", "fail");
    runner.annotate({
      severity: "error",
      title: "tflockguard could not run",
      message: inert(messageOf(error)) + advice,
    });
    return 2;
  }
}

/** It rejects only when there is no verdict; whatever else goes wrong becomes one warning. */
async function judge(job: Job): Promise<Review["verdict"]> {
  const { runner, context, inputs, api, mishaps } = job;
  const { event } = context;
  if (event.kind === "deletion") return passDeletion(job);

  const examination = await examine(job).catch(async (error: unknown) => {
    // The reason that there is no review is the message to show, even if this fails too.
    if (event.kind === "pull-request") await retractComment(job, event, messageOf(error)).catch(() => undefined);
    throw error;
  });
  const { review, commits } = examination;
  const options = presentationOf(job, examination);

  runner.log(renderText(review, { colour: !runner.env.NO_COLOR }));
  setOutputs(runner, review, mishaps);
  if (inputs.sarifFile) writeSarif(inputs.sarifFile, examination.reviewOfCheckout);
  await summarise(job, review, options);
  if (event.kind === "pull-request") await converse(job, event, examination, options);
  const inCheckRun =
    inputs.checkRun &&
    (await mishaps.attempt("The check run was not published in full.", "checks: write", () =>
      publishCheckRun(api, review, commits.shown, options),
    ));
  annotate(job, inCheckRun ? [] : annotationsOf(review));
  return review.verdict;
}

/** Later steps still get their outputs. */
function passDeletion({ runner, inputs, mishaps }: Job): "pass" {
  runner.log("This push deleted a branch or a tag, so there is nothing to review.");
  const lists = { roots: [], changes: [], findings: [], gaps: [], notes: [], policyChanges: [] };
  const nothing: Review = { mode: "comparison", verdict: "pass", risk: "none", coverage: "full", ...lists };
  setOutputs(runner, nothing, mishaps);
  if (inputs.sarifFile) writeSarif(inputs.sarifFile, nothing);
  return "pass";
}

async function summarise({ runner, mishaps }: Job, review: Review, options: MarkdownOptions): Promise<void> {
  await runner
    .summarise(renderMarkdown(review, { ...options, isComplete: true, limit: SUMMARY_LIMIT }))
    .catch((error: unknown) => {
      mishaps.add("The job summary was not written; the report is in the log.", messageOf(error));
    });
}

function annotate({ runner, mishaps }: Job, ofFindings: Annotation[]): void {
  const { warning } = mishaps;
  const own: Annotation[] = warning ? [{ severity: "warning", title: "tflockguard", message: warning }] : [];
  const all = [...own, ...ofFindings];
  const shown = withinCaps(all);
  for (const annotation of shown) runner.annotate(annotation);
  if (shown.length < all.length) {
    runner.log(
      `${all.length - shown.length} findings got no annotation, because a step may show only ten of each severity. ` +
        "They are listed above, and summed up in the job summary. With `check-run: true` they all get one.",
    );
  }
}
