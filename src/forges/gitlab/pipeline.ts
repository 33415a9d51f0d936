// What GitLab's predefined variables say of the job.
import { UserError } from "../../common/errors.js";
import type { Environment } from "../../net/environment.js";
import { isCommitId } from "../clone.js";

export interface MergeRequest {
  /** Its path in the API. The project is the target's, also when the pipeline runs in a fork. */
  route: string;
  /** The commit to compare with, directly. */
  base: string;
  /** The tip of its branch when the pipeline began. */
  tip: string;
}

export interface GitlabPipeline {
  /** The commit to review: the branch's tip, or GitLab's merge of it. */
  sha: string;
  /** Undefined in a pipeline for a branch, a tag or a schedule. */
  mergeRequest?: MergeRequest;
}

export function readPipeline(env: Environment): GitlabPipeline {
  const variable = (name: string, isValid: (value: string) => boolean): string => {
    const value = env[name];
    if (value && isValid(value)) return value;
    const fault = value ? "has a value that GitLab would not give it" : "is not set";
    throw new UserError(`${name} ${fault}. Outside a GitLab job, use "tflockguard check".`);
  };
  const commit = (name: string): string => variable(name, isCommitId);
  const number = (name: string): string => variable(name, (value) => /^\d+$/.test(value));

  const sha = commit("CI_COMMIT_SHA");
  // A child pipeline has another CI_PIPELINE_SOURCE, and the same merge request.
  if (!env.CI_MERGE_REQUEST_IID) return { sha };
  const type = env.CI_MERGE_REQUEST_EVENT_TYPE;
  const isMerged = type ? type !== "detached" : Boolean(env.CI_MERGE_REQUEST_TARGET_BRANCH_SHA);
  // A merge holds all that the target has gained since the branch began, which is not this change's doing.
  const mergeRequest = {
    route: `projects/${number("CI_MERGE_REQUEST_PROJECT_ID")}/merge_requests/${number("CI_MERGE_REQUEST_IID")}`,
    base: commit(isMerged ? "CI_MERGE_REQUEST_TARGET_BRANCH_SHA" : "CI_MERGE_REQUEST_DIFF_BASE_SHA"),
    tip: env.CI_MERGE_REQUEST_SOURCE_BRANCH_SHA || sha,
  };
  return { sha, mergeRequest };
}
