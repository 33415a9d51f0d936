import { messageOf } from "../../common/errors.js";
import type { JobContext, Event, PullRequestEvent } from "./context.js";
import type { Mishaps } from "./mishaps.js";
import type { GitHubRepository } from "./repository.js";

export interface Commits {
  /** The commit to review. */
  head: string;
  /** What to compare it with. Without one, the review is an audit. */
  base?: string;
  /** The commit whose lines GitHub shows: the pull request's own head, where `head` is its merge commit. */
  shown: string;
}

/** Which commits an event is about. */
export async function chooseCommits(
  context: JobContext,
  repository: GitHubRepository,
  mishaps: Mishaps,
): Promise<Commits> {
  const { event, sha } = context;
  switch (event.kind) {
    case "pull-request":
      return ofPullRequest(event, sha, repository);
    case "merge-group":
      return { head: event.headSha, base: event.baseSha, shown: event.headSha };
    case "push":
      return { head: sha, base: await baseOfPush(event, context, repository, mishaps), shown: sha };
    default: {
      const head = repository.checkedOut ?? sha;
      return { head, shown: head };
    }
  }
}

/**
 * A merge commit goes with its first parent, and the pull request's head with the merge base. Any other pair, and
 * the event's `base.sha`, which lags, would charge other people's changes to the pull request.
 */
async function ofPullRequest(event: PullRequestEvent, sha: string, repository: GitHubRepository): Promise<Commits> {
  const shown = event.headSha;
  if (!event.privileged && sha !== shown) {
    // GitHub replaces the merge commit when either side moves, so a re-run may no longer find it.
    const [base, merged] = await repository.parents(sha).catch(() => []);
    if (base && merged === shown) return { head: sha, base, shown };
  }
  return { head: shown, base: await repository.mergeBase(event.baseBranch, shown), shown };
}

async function baseOfPush(
  { before, forced, defaultBranch }: Extract<Event, { kind: "push" }>,
  { sha, ref }: JobContext,
  repository: GitHubRepository,
  mishaps: Mishaps,
): Promise<string | undefined> {
  if (before && !forced) return before;
  // A new branch has no earlier tip, and after a rebase the earlier tip lacks what others have merged since.
  if (defaultBranch && ref !== `refs/heads/${defaultBranch}`) return repository.mergeBase(defaultBranch, sha);
  if (!before) return undefined;
  try {
    await repository.tree(before);
    return before;
  } catch (error) {
    mishaps.add("The whole tree was audited, because the commit before this force push is gone.", messageOf(error));
    return undefined;
  }
}
