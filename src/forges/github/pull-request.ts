// What GitHub says about a pull request now. The event cannot tell: a re-run replays the old one.
import { type Api, partialData } from "./api.js";

interface Actor {
  __typename: string;
  login: string;
}

export interface PullRequest {
  headSha: string;
  headBranch: string;
  /** "owner/name". Undefined for a fork that has been deleted. */
  headRepository?: string;
  /** Undefined if GitHub failed to give them. */
  labels?: string[];
  /** Oldest first. Only the latest hundred. */
  labelEvents: { label: string; added: boolean; by?: string; at: string }[];
  /** Who the token acts as. */
  viewer: string;
  /** Ours, oldest first. */
  comments: { id: number; body: string; updatedAt: string }[];
}

/** Any item that GitHub fails to load is null. */
type Nodes<T> = { nodes: (T | null)[] | null };

interface PullRequestReply {
  viewer: { login: string };
  repository: {
    pullRequest: {
      headRefOid: string;
      headRefName: string;
      headRepository: { nameWithOwner: string } | null;
      labels: Nodes<{ name: string }> | null;
      timelineItems: Nodes<{ __typename: string; createdAt: string; actor: Actor | null; label: { name: string } }>;
      comments?: Nodes<{ fullDatabaseId: string; body: string; updatedAt: string; author: Actor | null }> & {
        pageInfo: { hasNextPage: boolean; endCursor: string | null };
      };
    };
  };
}

const LABEL_EVENT = "createdAt label { name } actor { __typename login }";
const QUERY = `query($owner: String!, $repo: String!, $number: Int!, $comments: Boolean!, $after: String) {
  viewer { login }
  repository(owner: $owner, name: $repo) {
    pullRequest(number: $number) {
      headRefOid headRefName headRepository { nameWithOwner }
      labels(first: 100) { nodes { name } }
      timelineItems(last: 100, itemTypes: [LABELED_EVENT, UNLABELED_EVENT]) {
        nodes { __typename ... on LabeledEvent { ${LABEL_EVENT} } ... on UnlabeledEvent { ${LABEL_EVENT} } }
      }
      comments(first: 100, after: $after) @include(if: $comments) {
        pageInfo { hasNextPage endCursor }
        nodes { fullDatabaseId body updatedAt author { __typename login } }
      }
    }
  }
}`;

/** With a marker, also finds the comments that start with it and that this token wrote: anyone can paste a marker. */
export async function readPullRequest(api: Api, number: number, marker?: string): Promise<PullRequest> {
  const octokit = await api.client();
  const page = (after: string | null): Promise<PullRequestReply> =>
    octokit
      .graphql<PullRequestReply>(QUERY, { ...api.repo, number, comments: marker !== undefined, after })
      .catch(whatArrived);
  const own: PullRequest["comments"] = [];
  for (let after: string | null = null; ;) {
    const { viewer, repository }: PullRequestReply = await page(after);
    const { comments, labels, timelineItems, ...pull } = repository.pullRequest;
    for (const { fullDatabaseId, body, updatedAt, author } of itemsOf(comments)) {
      const isOurs = marker && body.startsWith(marker) && loginOf(author) === viewer.login;
      if (isOurs) own.push({ id: Number(fullDatabaseId), body, updatedAt });
    }
    if (comments?.pageInfo.hasNextPage) {
      after = comments.pageInfo.endCursor;
      continue;
    }
    return {
      headSha: pull.headRefOid,
      headBranch: pull.headRefName,
      headRepository: pull.headRepository?.nameWithOwner,
      labels: labels?.nodes ? itemsOf(labels).map(({ name }) => name) : undefined,
      labelEvents: itemsOf(timelineItems).map(({ __typename, label, actor, createdAt }) => ({
        label: label.name,
        added: __typename === "LabeledEvent",
        by: loginOf(actor),
        at: createdAt,
      })),
      viewer: viewer.login,
      comments: own,
    };
  }
}

/** One field that the token may not read, such as a private fork or an actor, does not spoil the rest. */
function whatArrived(error: unknown): PullRequestReply {
  const { viewer, repository } = partialData<PullRequestReply>(error) ?? {};
  if (viewer && repository?.pullRequest && repository.pullRequest.comments?.nodes !== null)
    return { viewer, repository };
  throw error;
}

function itemsOf<T>(connection: Nodes<T> | null | undefined): T[] {
  return connection?.nodes?.filter((node) => node !== null) ?? [];
}

/** GitHub treats label names as the same whatever their case. */
export function isLabel(name: string, label: string): boolean {
  return name.toLowerCase() === label.toLowerCase();
}

/** The last time that the label was put on or taken off. */
export function lastLabelEvent(pull: PullRequest, label: string): PullRequest["labelEvents"][number] | undefined {
  return pull.labelEvents.findLast((event) => isLabel(event.label, label));
}

/** GraphQL drops "[bot]" from an author's name, which would let a user pass for the app of the same name. */
function loginOf(actor: Actor | null): string | undefined {
  return actor?.__typename === "Bot" ? actor.login.replace(/(\[bot\])?$/, "[bot]") : actor?.login;
}
