// The one note that a job keeps on its merge request.
import { messageOf } from "../../common/errors.js";
import { baseUrl, type Environment } from "../../net/environment.js";
import { RequestFailure } from "../../net/failure.js";
import type { MarkdownOptions } from "../../report/markdown.js";
import { commentMarker, footerFor, lineUrl } from "../comment.js";
import { patienceMs } from "../patience.js";
import { keepOneComment } from "../thread.js";
import { Notes } from "./notes.js";
import type { GitlabPipeline, MergeRequest } from "./pipeline.js";

const TOKEN = "TFLOCKGUARD_GITLAB_TOKEN";
/** A note may hold a million characters, but nobody reads more than this. */
const LIMIT = { bytes: 64_000, whereToLook: "The job's log has everything." };
/** All requests together may take this many times as long as one. */
const DEADLINE_FACTOR = 2;
/** Code spans, link targets and our markers, in which GitLab acts on nothing. */
const LITERAL = /(`[^`\n]*`|\]\([^()\s]*\)|<!--.*?-->)/;

type Compose = (options: MarkdownOptions, previous: string | undefined) => string | undefined;

/** Never rejects, since the note must not cost the verdict. Gives a sentence for the log if it was not written. */
export async function writeNote(
  { sha, mergeRequest }: Required<GitlabPipeline>,
  scope: string,
  env: Environment,
  compose: Compose,
): Promise<string | undefined> {
  const token = env[TOKEN]?.trim();
  if (!token)
    return `No note is written, because this job has no ${TOKEN}. A protected variable reaches only protected branches.`;
  const options: MarkdownOptions = {
    scope,
    subject: "merge request",
    limit: LIMIT,
    linkTo: (place) => env.CI_PROJECT_URL && lineUrl(`${env.CI_PROJECT_URL}/-/blob/${sha}`, place),
    footer: footerFor(mergeRequest.tip, "job log", env.CI_JOB_URL),
  };
  try {
    return await withNotes(mergeRequest, scope, token, env, async (notes) => {
      const state = await notes.read();
      await keepOneComment(notes, state, (previous) => {
        const body = compose(options, previous);
        return body && inertForGitlab(body);
      });
      return state.isSuperseded
        ? "The merge request has a newer commit, so the note is left to its pipeline."
        : undefined;
    });
  } catch (error) {
    return `The note was not written. ${messageOf(error)} ${remedyFor(error)}`.trim();
  }
}

/**
 * Our Markdown already holds no mention. GitLab also runs a line that starts with a slash as a quick action, as the
 * token's user, and takes `%name` and `&1` for references.
 */
export function inertForGitlab(markdown: string): string {
  return markdown
    .replaceAll("\r", "")
    .split(LITERAL)
    .map((part, index) => (index % 2 ? part : part.replaceAll("%", "\\%").replaceAll("&amp;", "\\&")))
    .join("")
    .replace(/^([ \t]*)\//gm, "$1\\/");
}

async function withNotes<T>(
  mergeRequest: MergeRequest,
  scope: string,
  token: string,
  env: Environment,
  work: (notes: Notes) => Promise<T>,
): Promise<T> {
  if (!env.CI_API_V4_URL) throw new Error("CI_API_V4_URL is not set.");
  const api = baseUrl(env, "CI_API_V4_URL", "");
  const { Transport } = await import("../../net/transport.js");
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), patienceMs(env) * DEADLINE_FACTOR);
  const transport = new Transport(deadline.signal, patienceMs(env));
  try {
    return await work(new Notes(transport, api, token, mergeRequest, commentMarker(scope)));
  } finally {
    clearTimeout(timer);
    await transport.close();
    deadline.abort();
  }
}

function remedyFor(error: unknown): string {
  if (!(error instanceof RequestFailure)) return "";
  if (error.kind !== "unauthorized" && error.kind !== "not-found") return "Run the job again.";
  return `${TOKEN} must be an access token that has not expired, with the scope "api" and at least the role Reporter in the merge request's project. CI_JOB_TOKEN cannot write notes.`;
}
