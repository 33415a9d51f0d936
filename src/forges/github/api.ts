import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../common/errors.js";
import { shorten } from "../../common/wording.js";
import type { Context } from "./context.js";
import type { Octokit } from "./octokit.js";

export interface Api {
  repo: Context["repo"];
  /** Loads the client on first use. */
  client(): Promise<Octokit>;
}

/** The option that keeps the client from repeating a request by itself. */
export const NO_RETRY = { request: { retries: 0 } };

export const RETRY_PAUSES_MS = [500, 2000];

export function openApi({ repo, apiUrl }: Context, token: string): Api {
  let client: Promise<Octokit> | undefined;
  const load = async (): Promise<Octokit> => {
    if (!token) throw Object.assign(new Error("no token"), { status: 401 });
    return (await import("./octokit.js")).createOctokit(token, apiUrl);
  };
  return { repo, client: () => (client ??= load()) };
}

/** Retries a write that must not happen twice. GitHub can answer 502 to a request that it has carried out. */
export async function writeOnce(write: () => Promise<unknown>, hasLanded: () => Promise<boolean>): Promise<void> {
  for (const pause of RETRY_PAUSES_MS) {
    try {
      await write();
      return;
    } catch (error) {
      if ((statusOf(error) ?? 0) < 500) throw error;
      await sleep(pause);
      if (await hasLanded()) return;
    }
  }
  await write();
}

function statusOf(error: unknown): number | undefined {
  return error instanceof Error && "status" in error && typeof error.status === "number" ? error.status : undefined;
}

/** Why a request failed and what to do about it. `permission` is what the request needs, as a workflow writes it. */
export function explainFailure(error: unknown, permission: string): string {
  const status = statusOf(error);
  const message = shorten(messageOf(error), 200);
  if (status === 429 || /rate limit/i.test(message)) {
    return "The token has reached GitHub's rate limit. Run the job again later.";
  }
  if (status === 401) return "GitHub did not accept the token. Check the `github-token` input.";
  if (status === 403 && /locked/i.test(message)) return "The conversation is locked. Unlock it and run the job again.";
  if (status === 403 || /not accessible by/i.test(message)) {
    const forks = permission.endsWith("write") ? " Pull requests from forks always get a read-only token." : "";
    return `The token lacks a permission. Add \`${permission}\` to the workflow's \`permissions\`.${forks}`;
  }
  if (status === 404) return `GitHub did not find it. Check that the token has \`${permission}\`.`;
  return `The request failed (${[status, message].filter(Boolean).join(" ")}). Run the job again.`;
}
