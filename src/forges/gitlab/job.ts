import { writeFileSync } from "node:fs";
import path from "node:path";
import { messageOf, UserError } from "../../common/errors.js";
import type { Options } from "../../common/options.js";
import type { Finding, Review } from "../../common/result.js";
import type { Environment } from "../../net/environment.js";
import { withRun } from "../../net/run.js";
import { renderCodeQuality } from "../../report/gitlab.js";
import { review } from "../../review.js";
import { configPath, type OpenedTrees } from "../../tree/open.js";
import { commentBody, type CommentMode, failureBody } from "../comment.js";
import { writeNote } from "./note.js";
import { readPipeline } from "./pipeline.js";
import { locateInJob, openPipelineTrees } from "./trees.js";

const REPORT_FILE = "gl-code-quality-report.json";

/** The check as a GitLab job. It rejects only when there is no verdict. */
export async function runGitlabJob(
  directory: string,
  mode: CommentMode,
  options: Options,
  env: Environment,
): Promise<Review> {
  const { sha, mergeRequest } = readPipeline(env);
  const place = await locateInJob(directory, env);
  const note = async (compose: Parameters<typeof writeNote>[3]): Promise<void> => {
    if (!mergeRequest || mode === "never") return;
    const remark = await writeNote({ sha, mergeRequest }, place.scope, env, compose);
    if (remark) options.onProgress?.(remark);
  };
  if (!mergeRequest) options.onProgress?.("This is no merge request pipeline, so every root is audited.");

  let result: Review;
  try {
    const trees = await openPipelineTrees(place, { sha, mergeRequest }, env);
    const settings = { ...options, config: options.config && configPath(options.config, trees) };
    result = await withRun(settings, (run) => review(trees, run), env);
    const findings = trees.base ? await withOtherRoots(result.findings, trees, settings, env) : result.findings;
    // An artifact's path starts at the top of the clone, wherever the script has gone since.
    writeFileSync(path.join(place.top, REPORT_FILE), renderCodeQuality({ findings }));
  } catch (error) {
    // An earlier note must not vouch for a commit that could not be reviewed.
    await note((frame, previous) => failureBody(messageOf(error), frame, previous));
    throw error;
  }
  await note((frame, previous) => commentBody(result, mode, frame, previous));
  return result;
}

/**
 * GitLab compares the report with that of the target branch, and calls whatever it lacks fixed. So it holds an audit
 * of the head too, for the roots that the change leaves alone.
 */
async function withOtherRoots(
  own: Finding[],
  trees: OpenedTrees,
  options: Options,
  env: Environment,
): Promise<Finding[]> {
  try {
    const audit = await withRun(
      { ...options, plans: undefined },
      (run) => review({ ...trees, base: undefined }, run),
      env,
    );
    const known = new Set(own.map(({ fingerprint }) => fingerprint));
    return [...own, ...audit.findings.filter(({ fingerprint }) => !known.has(fingerprint))];
  } catch (error) {
    // Such as a --root that only the base has.
    if (!(error instanceof UserError)) throw error;
    options.onProgress?.(`The Code Quality report holds only the affected roots. ${error.message}`);
    return own;
  }
}
