// How long, and how often, a forge is asked.
import { setTimeout as sleep } from "node:timers/promises";
import { type Environment, requestTimeoutMs } from "../net/environment.js";

/** GitHub ends any query after ten seconds, so a longer silence is an outage. */
const PATIENCE_MS = 12_000;
const RETRY_PAUSES_MS = [500, 2000];

export function patienceMs(env: Environment): number {
  return env.TFLOCKGUARD_DEADLINE_SECONDS ? requestTimeoutMs(env) : PATIENCE_MS;
}

/**
 * Tries again after a fault that may pass. A server can answer 502 to a request that it has carried out, so a write
 * that must not happen twice gives `hasLanded`.
 */
export async function retrying<T>(
  request: () => Promise<T>,
  mayPass: (error: unknown) => boolean,
  hasLanded?: () => Promise<T | false>,
): Promise<T> {
  for (const pause of RETRY_PAUSES_MS) {
    try {
      return await request();
    } catch (error) {
      if (!mayPass(error)) throw error;
      await sleep(pause);
      const landed = await hasLanded?.();
      if (landed) return landed;
    }
  }
  return request();
}
