import type { MockGitHub } from "./server.js";
import { NO_COMMIT, NUMBER } from "./state.js";

/** What starts a job. */
export interface Trigger {
  name: string;
  sha: string;
  ref: string;
  payload: object;
}

const repository = { default_branch: "main", full_name: "acme/infra" };

/** Makes the merge commit, as GitHub does. `base.sha` is where the branch began, however far `main` has moved. */
export function pullRequest(github: MockGitHub, extra: object = {}): Trigger {
  const { origin } = github;
  const ref = `refs/pull/${NUMBER}/merge`;
  const head = origin.tip("feature")!;
  const pull_request = {
    number: NUMBER,
    head: { sha: head, ref: "feature" },
    base: { sha: github.activity[0]!.after, ref: "main" },
    labels: github.labels.map((name) => ({ name })),
  };
  const payload = { action: "synchronize", number: NUMBER, pull_request, repository, ...extra };
  return { name: "pull_request", sha: origin.merge(ref, "main", head), ref, payload };
}

export function pullRequestTarget(github: MockGitHub): Trigger {
  return { ...onBranch(github, "pull_request_target"), payload: pullRequest(github).payload };
}

export function mergeGroup({ origin }: MockGitHub): Trigger {
  const base = origin.tip("main")!;
  const ref = `refs/heads/gh-readonly-queue/main/pr-${NUMBER}-${base}`;
  const sha = origin.merge(ref, base, "feature");
  const merge_group = { head_sha: sha, head_ref: ref, base_sha: base, base_ref: "refs/heads/main" };
  return { name: "merge_group", sha, ref, payload: { merge_group, repository } };
}

/** The latest push. */
export function push({ activity }: MockGitHub, extra: object = {}): Trigger {
  const { ref, before, after } = activity.at(-1)!;
  const payload = { ref, before, after, created: before === NO_COMMIT, forced: false, repository, ...extra };
  return { name: "push", sha: after, ref, payload };
}

export function onBranch({ origin }: MockGitHub, name: string): Trigger {
  return { name, sha: origin.tip("main")!, ref: "refs/heads/main", payload: { repository } };
}
