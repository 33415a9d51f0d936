import { messageOf, UserError } from "../../common/errors.js";
import type { Finding } from "../../common/result.js";
import { code } from "../../common/wording.js";
import { catalog, isRuleId } from "../../rules/catalog.js";
import type { Tree } from "../../tree/tree.js";
import { type Api, explainFailure } from "./api.js";
import type { Commits } from "./commits.js";
import type { Job } from "./job.js";
import { isLabel, lastLabelEvent, type PullRequest, readPullRequest } from "./pull-request.js";
import type { GitHubRepository } from "./repository.js";

const RELABEL = "Remove the label and add it again, with `labeled` among the workflow's `pull_request` types.";

export interface LabelState {
  acceptance?: { label: string; by: string; tree: Tree };
  /** Why a label that is on the pull request cannot be honoured, and what to do. */
  problem?: string;
}

export async function readLabels({ context, inputs, api }: Job): Promise<{ pull?: PullRequest; problem?: string }> {
  const number = "number" in context.event ? context.event.number : undefined;
  if (!inputs.acceptLabel || number === undefined) return {};
  return readPullRequest(api, number).then(
    (pull) => (pull.labels ? { pull } : { problem: "GitHub's answer left them out. Run the job again." }),
    (error: unknown) => ({ problem: explainFailure(error, "pull-requests: read") }),
  );
}

/**
 * Who put the label on, and what the pull request held at that moment. Only GitHub's own records count: an author
 * can give a commit any date, and any workflow can edit our comment.
 */
export async function establishAcceptance(
  label: string,
  pull: PullRequest,
  { context: { event }, api }: Job,
  repository: GitHubRepository,
  commits: Commits,
): Promise<LabelState> {
  if (!pull.labels?.some((name) => isLabel(name, label))) return {};
  const last = lastLabelEvent(pull, label);
  if (!last?.added || !last.by) return { problem: `GitHub does not say who put it on. ${RELABEL}` };
  try {
    // The event that announces the label names the head of that moment, and needs no access to a fork.
    const announced =
      event.kind === "pull-request" && event.labelled?.by === last.by && isLabel(event.labelled.label, label);
    const sha = announced ? event.headSha : await headAt(Date.parse(last.at), pull, api);
    if (!sha) return { problem: `GitHub's record of pushes does not show which commit it was put on. ${RELABEL}` };
    // With nothing pushed since, the merge is what was accepted, along with roots that only the base branch has.
    const [parent] = event.kind === "merge-group" && sha === pull.headSha ? await repository.parents(commits.head) : [];
    const isItsMerge = sha === commits.shown || (parent !== undefined && parent === commits.base);
    return { acceptance: { label, by: last.by, tree: await repository.tree(isItsMerge ? commits.head : sha) } };
  } catch (error) {
    const cause = error instanceof UserError ? messageOf(error) : explainFailure(error, "contents: read");
    return { problem: `The commit that it was put on could not be read. ${cause} If that does not help: ${RELABEL}` };
  }
}

/** A label that could not be used is worth a warning only where it would have made a difference. */
export function warnOfUnusedLabel(
  { context: { event }, inputs, mishaps }: Job,
  findings: Finding[],
  label: LabelState,
  /** Why the pull request's labels could not be read. */
  unread: string | undefined,
): void {
  const name = code(inputs.acceptLabel ?? "");
  if (label.problem && findings.some((each) => isAcceptable(each) && each.status !== "existing")) {
    mishaps.add(`The label ${name} accepted nothing.`, label.problem);
  }
  const announced =
    event.kind === "pull-request" && event.labels.some((each) => isLabel(each, inputs.acceptLabel ?? ""));
  if (unread && findings.some((each) => isAcceptable(each) && (each.blocking || announced))) {
    mishaps.add(`Labels could not be read, so ${name} accepted nothing.`, unread);
  }
}

export function isAcceptable({ rule }: { rule: string }): boolean {
  return isRuleId(rule) && catalog[rule].acceptable === true;
}

/** Where the branch stood at a time, by the repository's activity log. Undefined if the log leaves any doubt. */
async function headAt(time: number, pull: PullRequest, api: Api): Promise<string | undefined> {
  const [owner, repo] = pull.headRepository?.split("/") ?? [];
  if (!owner || !repo) return undefined;
  const octokit = await api.client();
  const query = { owner, repo, ref: `refs/heads/${pull.headBranch}`, direction: "desc", per_page: 100 } as const;
  // Walk back from today's head. A push that the log lacks shows as a break in the chain.
  let sha: string | undefined;
  for await (const { data } of octokit.paginate.iterator(octokit.rest.repos.listActivities, query)) {
    for (const push of data) {
      const pushedAt = Date.parse(push.timestamp);
      // Once the branch is deleted, as after a merge, its log ends in zeros.
      sha ??= isNoCommit(push.after) && push.before === pull.headSha ? push.after : pull.headSha;
      // Times are in whole seconds, so a push in the label's second may have come before it or after.
      if (push.after !== sha || pushedAt === time) return undefined;
      if (pushedAt < time) return isNoCommit(sha) ? undefined : sha;
      sha = push.before;
    }
  }
  return undefined;
}

function isNoCommit(sha: string): boolean {
  return /^0+$/.test(sha);
}
