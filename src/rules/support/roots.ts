import { code } from "../../common/wording.js";
import type { Configuration } from "../../terraform/configuration.js";
import type { Lock } from "../../terraform/lock.js";
import type { Root } from "../../terraform/repository.js";

export function nameOfRoot({ path }: Configuration): string {
  return path === "." ? "The top directory" : code(path);
}

/** The lock, unless `init` would refuse it. Until that is mended, its entries mean nothing. */
export function usableLock({ lock }: Root): Lock | undefined {
  return lock?.problems.length ? undefined : lock;
}

/** It needs providers, could have a lock, and has none. */
export function lacksLock(root: Root): boolean {
  return root.providers.size > 0 && !root.lock && !root.hasUnreadLock && root.unit?.keepsLock !== false;
}
