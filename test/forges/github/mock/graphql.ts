// Queries run against GitHub's published schema, so a field that GitHub lacks fails here too.
import { readFileSync } from "node:fs";
import { buildSchema, graphql, type GraphQLSchema } from "graphql";
import type { Reply } from "./rest.js";
import { BOT, NUMBER, type State } from "./state.js";

const SCHEMA_FILE = new URL("../../../../node_modules/@octokit/graphql-schema/schema.graphql", import.meta.url);
const MAX_TEXT_BYTES = 512_000;

let schema: GraphQLSchema | undefined;

export async function answerQuery(state: State, body: { query: string; variables: object }): Promise<Reply> {
  const ids = body.query.match(/\b[0-9a-f]{40}\b/g) ?? [];
  if (ids.length > state.blobsPerQuery)
    return { status: 502, body: { message: "This may be the result of a timeout" } };
  schema ??= buildSchema(readFileSync(SCHEMA_FILE, "utf8"), { assumeValid: true });
  const blobs = readBlobs(state, ids);
  const rootValue = {
    viewer: { login: BOT },
    repository: {
      object: ({ oid }: { oid: string }) => blob(blobs.get(oid)),
      pullRequest: ({ number }: { number: number }) => {
        if (state.access === "contents") throw new Error("Resource not accessible by integration");
        if (number !== NUMBER) throw new Error(`Could not resolve to a PullRequest with the number of ${number}.`);
        return pullRequest(state);
      },
    },
  };
  return {
    status: 200,
    body: await graphql({ schema, rootValue, source: body.query, variableValues: { ...body.variables } }),
  };
}

function pullRequest(state: State): object {
  const unlessFailing = (field: State["failingFields"][number], value: unknown) =>
    state.failingFields.includes(field) ? new Error("Resource not accessible by integration") : value;
  return {
    headRefOid: state.origin.tip("feature"),
    headRefName: "feature",
    headRepository: unlessFailing("headRepository", { nameWithOwner: "acme/infra" }),
    labels: unlessFailing("labels", connection(state.labels.map((name) => ({ name })))),
    timelineItems: connection(
      state.labelEvents.map((event) => ({
        __typename: event.type,
        createdAt: event.at,
        label: { name: event.name },
        actor: unlessFailing("actor", actor(event.actor)),
      })),
    ),
    comments: connection(
      state.comments.map((comment) => ({ ...comment, fullDatabaseId: `${comment.id}`, author: actor(comment.author) })),
    ),
  };
}

function actor(login: string): object {
  return { __typename: login.endsWith("[bot]") ? "Bot" : "User", login: login.replace("[bot]", "") };
}

function connection(all: object[]) {
  return ({ first, last, after }: { first?: number; last?: number; after?: string }) => {
    const size = first ?? last;
    if (!size || size > 100) throw new Error("A connection needs a `first` or `last` of at most 100.");
    const start = last ? Math.max(0, all.length - last) : Number(after ?? 0);
    const pageInfo = { hasNextPage: start + size < all.length, endCursor: String(start + size) };
    return { nodes: all.slice(start, start + size), pageInfo };
  };
}

/** Text only: null for what looks binary, cut when long, and lossy when it is not UTF-8. */
function blob(content: Buffer | undefined): object | null {
  if (!content) return null;
  return { __typename: "Blob", text: content.includes(0) ? null : content.subarray(0, MAX_TEXT_BYTES).toString() };
}

function readBlobs(state: State, ids: string[]): Map<string, Buffer> {
  const blobs = new Map<string, Buffer>();
  if (!ids.length) return blobs;
  let rest = state.origin.bytes(["cat-file", "--batch=%(objectsize)"], `${ids.join("\n")}\n`);
  for (const id of ids) {
    const start = rest.indexOf("\n") + 1;
    const end = start + Number(rest.subarray(0, start).toString());
    blobs.set(id, rest.subarray(start, end));
    rest = rest.subarray(end + 1);
  }
  return blobs;
}
