// Loaded on demand by api.ts: the client is large, and many runs make no request.
import { getOctokit } from "@actions/github";
import { defaults } from "@actions/github/lib/utils";
import { retry } from "@octokit/plugin-retry";
import { throttling } from "@octokit/plugin-throttling";
import Bottleneck from "bottleneck/light.js";
import type { Watchdog } from "./watchdog.js";

export type Octokit = ReturnType<typeof getOctokit>;

/** GitHub's default pause after a secondary limit. For a longer one, the verdict should not wait. */
const LONGEST_WAIT_SECONDS = 60;

export function createOctokit(token: string, baseUrl: string, watchdog: Watchdog): Octokit {
  // The toolkit's fetch honours the runner's proxy settings, but would wait for ever.
  const proxied = defaults.request?.fetch as typeof fetch;
  const timed: typeof fetch = (url, init) => watchdog.watch((signal) => proxied(url, { ...init, signal }));
  const waitOnce = (seconds: number, _request: unknown, _client: unknown, retries: number): boolean =>
    seconds <= LONGEST_WAIT_SECONDS && retries === 0;
  const options = {
    baseUrl,
    userAgent: "tflockguard",
    request: { fetch: timed },
    retry: { retries: 2, retryAfterBaseValue: 500, doNotRetry: [400, 401, 403, 404, 409, 410, 422, 429, 451] },
    throttle: {
      onRateLimit: waitOnce,
      onSecondaryRateLimit: waitOnce,
      // By default each GraphQL query counts as a write and waits a second for its turn.
      write: new Bottleneck.Group({ maxConcurrent: 4 }),
      // A run notifies twice at most, with a comment and a review, which need no three seconds between them.
      notifications: new Bottleneck.Group({ maxConcurrent: 1 }),
    },
  };
  return getOctokit(token, options, retry, throttling);
}
