import { messageOf } from "../../common/errors.js";
import { shorten } from "../../common/wording.js";
import { retrying } from "../patience.js";
import type { JobContext } from "./context.js";
import type { Octokit } from "./octokit.js";
import { Watchdog } from "./watchdog.js";

export interface Api {
  repo: JobContext["repo"];
  /** Loads the client on first use. */
  client(): Promise<Octokit>;
}

/** The option that keeps the client from repeating a request by itself. */
export const NO_RETRY = { request: { retries: 0 } };

export function openApi({ repo, apiUrl }: JobContext, token: string, patienceMs: number): Api {
  const watchdog = new Watchdog(patienceMs);
  let client: Promise<Octokit> | undefined;
  return {
    repo,
    async client() {
      if (!token) throw Object.assign(new Error("no token"), { status: 401 });
      watchdog.check();
      return (client ??= import("./octokit.js").then(({ createOctokit }) => createOctokit(token, apiUrl, watchdog)));
    },
  };
}

/** Retries a write that must not happen twice. */
export async function writeOnce(write: () => Promise<unknown>, hasLanded: () => Promise<boolean>): Promise<void> {
  await retrying(write, isServerError, hasLanded);
}

/** Octokit gives a failed connection the status 500 too. */
export function isServerError(error: unknown): boolean {
  return (statusOf(error) ?? 0) >= 500;
}

export function statusOf(error: unknown): number | undefined {
  return error instanceof Error && "status" in error && typeof error.status === "number" ? error.status : undefined;
}

/** GraphQL answers with what it has, and null for each field that failed. Octokit throws all the same. */
export function partialData<T>(error: unknown): Partial<T> | undefined {
  return error instanceof Error && "data" in error ? ((error.data as Partial<T> | null) ?? undefined) : undefined;
}

/** Why a request failed and what to do about it. `permission` is what the request needs, as a workflow writes it. */
export function explainFailure(error: unknown, permission: string): string {
  const status = statusOf(error);
  const message = shorten(messageOf(error), 200);
  if (status === 429 || /rate limit/i.test(message)) {
    return "The token has reached GitHub's rate limit. Run the job again later.";
  }
  if (message.startsWith("GitHub did not answer")) return `${message}. Run the job again.`;
  if (status === 401) return "GitHub did not accept the token. Check the `github-token` input.";
  if (status === 403 && /locked/i.test(message)) return "The conversation is locked. Unlock it and run the job again.";
  if (status === 403 || /not accessible by/i.test(message)) {
    const forks = permission.endsWith("write") ? " Pull requests from forks always get a read-only token." : "";
    return `The token lacks a permission. Add \`${permission}\` to the workflow's \`permissions\`.${forks}`;
  }
  if (status === 404) return `GitHub did not find it. Check that the token has \`${permission}\`.`;
  return `The request failed (${[status, message].filter(Boolean).join(" ")}). Run the job again.`;
}
