// The REST endpoints that the Action uses, with the limits that GitHub puts on them.
import { BOT, type CheckAnnotation, type CheckRun, type ReviewComment, type State } from "./state.js";

export interface Reply {
  status: number;
  body: unknown;
  headers?: Record<string, string>;
}

interface Body extends Omit<CheckRun, "id" | "annotations"> {
  body: string;
  event?: string;
  commit_id: string;
  comments: ReviewComment[];
  output: { title?: string; summary?: string; annotations?: CheckAnnotation[] };
}

type Handler = (state: State, request: { id: string; url: URL; body: Body }) => Reply;

const ok = (body: unknown): Reply => ({ status: 200, body });
const refuse = (status: number, message: string): Reply => ({ status, body: { message } });
const tooLong = refuse(422, "Body is too long (maximum is 65536 characters)");

const ROUTES: Record<string, Handler> = {
  "GET git/commits/(\\w+)": ({ origin }, { id }) => {
    const parents = origin.git("log", "-1", "--format=%P", id).split(" ").filter(Boolean);
    return ok({ parents: parents.map((sha) => ({ sha })) });
  },
  "GET git/trees/(\\w+)": ({ origin, treeLimit }, { id, url }) => {
    const recursive = url.searchParams.has("recursive");
    const records = origin.git("ls-tree", "-lz", ...(recursive ? ["-rt"] : []), id).split("\0");
    const tree = records.filter(Boolean).map((record) => {
      const [mode, type, sha, size] = record.split(/\s+/);
      return { mode, type, sha, size: Number(size) || undefined, path: record.slice(record.indexOf("\t") + 1) };
    });
    return ok({ tree: tree.slice(0, treeLimit), truncated: tree.length > treeLimit });
  },
  "GET git/blobs/(\\w+)": ({ origin }, { id }) =>
    ok({ encoding: "base64", content: origin.bytes(["cat-file", "blob", id]).toString("base64") }),
  "GET compare/(.+)": ({ origin }, { id }) =>
    ok({ merge_base_commit: { sha: origin.git("merge-base", ...id.split("...")) } }),
  "GET activity": ({ activity }, { url }) =>
    page(activity.filter(({ ref }) => ref === url.searchParams.get("ref")).reverse(), url),

  "POST issues/7/comments": (state, { body }) =>
    body.body.length > 65_536 ? tooLong : ok(state.comment(BOT, body.body)),
  // As on GitHub, a token that can write may edit anyone's comment.
  "PATCH issues/comments/(\\d+)": (state, { id, body }) => {
    const comment = state.comments.find((each) => each.id === Number(id));
    if (!comment) return refuse(404, "Not Found");
    return body.body.length > 65_536
      ? tooLong
      : ok(Object.assign(comment, { body: body.body, updatedAt: state.now() }));
  },
  "DELETE issues/comments/(\\d+)": (state, { id }) => {
    const index = state.comments.findIndex((each) => each.id === Number(id));
    return index < 0 ? refuse(404, "Not Found") : ok(state.comments.splice(index, 1));
  },

  "GET pulls/7/files": (state, { url }) => page(changedFiles(state).slice(0, 3000), url),
  "GET pulls/7/comments": (state, { url }) => page(state.reviewComments, url),
  "POST pulls/7/reviews": (state, { body }) => {
    if (body.commit_id !== state.origin.tip("feature")) return refuse(422, "The commit is not the head");
    if (!body.comments.every((comment) => isInOneHunk(state, comment)))
      return refuse(422, "Line could not be resolved");
    // Without `event` the review stays pending, and nobody sees it.
    if (body.event) state.reviewComments.push(...body.comments.map((each) => ({ ...each, user: { login: BOT } })));
    return ok({});
  },

  "POST check-runs": (state, { body }) => {
    const { name, head_sha, status, conclusion } = body;
    const run = { id: state.checkRuns.length + 1, name, head_sha, status, conclusion, annotations: [] };
    const reply = addOutput(run, body);
    if (reply.status === 200) state.checkRuns.push(run);
    return reply;
  },
  "PATCH check-runs/(\\d+)": (state, { id, body }) => addOutput(state.checkRuns[Number(id) - 1]!, body),
  "GET check-runs/(\\d+)": (state, { id }) =>
    ok({ output: { annotations_count: state.checkRuns[Number(id) - 1]!.annotations.length } }),
};

export function answerRest(state: State, method: string, route: string, url: URL, body: unknown): Reply {
  const forbidden =
    method === "GET" ? state.access === "contents" && route.startsWith("pulls") : state.access !== "write";
  if (forbidden) return refuse(403, "Resource not accessible by integration");
  for (const [pattern, handler] of Object.entries(ROUTES)) {
    const match = new RegExp(`^${pattern}$`).exec(`${method} ${route}`);
    if (!match) continue;
    try {
      return handler(state, { id: decodeURIComponent(match[1] ?? ""), url, body: body as Body });
    } catch (error) {
      // An error with an exit status is git saying that there is no such object.
      if (!(error instanceof Error && "status" in error)) throw error;
    }
  }
  return refuse(404, "Not Found");
}

function page(items: unknown[], url: URL): Reply {
  const size = Math.min(Number(url.searchParams.get("per_page") ?? 30), 100);
  const number = Number(url.searchParams.get("page") ?? 1);
  const next = new URL(url);
  next.searchParams.set("page", String(number + 1));
  const headers = number * size < items.length ? { link: `<${next.href}>; rel="next"` } : undefined;
  return { ...ok(items.slice((number - 1) * size, number * size)), headers };
}

function changedFiles({ origin }: State): { filename: string; patch: string }[] {
  const diffs = origin.git("diff", "main...feature").split(/^diff --git .* b\//m);
  return diffs.slice(1).map((diff) => ({ filename: diff.split("\n")[0]!, patch: diff.slice(diff.indexOf("@@")) }));
}

function isInOneHunk(state: State, { path, line, start_line: start }: ReviewComment): boolean {
  if (start !== undefined && start >= line) return false;
  const hunks = changedFiles(state).flatMap(({ filename, patch }) => (filename === path ? patch.split(/^@@ /m) : []));
  return hunks.filter(Boolean).some((hunk) => {
    const first = Number(/\+(\d+)/.exec(hunk)![1]);
    const length = hunk.split("\n").filter((text) => /^[ +]/.test(text)).length;
    return first <= (start ?? line) && line < first + length;
  });
}

function addOutput(run: CheckRun, { output: { title, summary, annotations = [] } }: Body): Reply {
  const valid = annotations.every(
    (each) => each.title.length <= 255 && ["notice", "warning", "failure"].includes(each.annotation_level),
  );
  if (!title || !summary || summary.length > 65_535 || annotations.length > 50 || !valid) {
    return refuse(422, "Invalid request");
  }
  run.annotations.push(...annotations);
  return ok({ id: run.id });
}
