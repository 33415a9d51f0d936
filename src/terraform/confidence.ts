// Tells roots from modules and examples. Only a root needs a lock file, and asking one of anything else is a false alarm.

import { isWithin } from "../common/paths.js";

export type Confidence = "certain" | "likely";

export interface Signals {
  path: string;
  isUnit: boolean;
  /** A unit with `remote_state`, its own or included. */
  keepsState: boolean;
  hasLock: boolean;
  hasBackend: boolean;
  configuresProvider: boolean;
  /** No other directory holds configuration. */
  isAlone: boolean;
  /** Asked last, since it takes a look at the whole repository. */
  callers(): string[];
}

const TEST = /^(_*tests?_*|e2e)$/i;
const EXAMPLE = /^[._]*(examples?|samples?|patterns|recipes?)_*$|^recipe-/i;
const FRAGMENTS =
  /^[._]*(fixtures?|testdata|templates?|skeletons?|boilerplate|mixins|snippets)_*$|[-_]templates?$|\{\{/i;
const MODULES = /^[._]*((terraform|tf|tofu)[-_])?modules$/i;

/** Its files are meant to be copied elsewhere before they run. */
export function holdsFragments(path: string): boolean {
  return path.split("/").some((segment) => FRAGMENTS.test(segment));
}

export function isSample(path: string): boolean {
  return holdsFragments(path) || path.split("/").some((segment) => TEST.test(segment) || EXAMPLE.test(segment));
}

export function confidenceOf(signals: Signals): Confidence | undefined {
  const { path, isUnit, hasLock, hasBackend, configuresProvider, isAlone } = signals;
  if (!isUnit && !hasLock && !hasBackend && !configuresProvider) return undefined;
  const segments = path.split("/");
  const inTests = segments.some((segment) => TEST.test(segment));
  const inSamples = isSample(path);
  const inModules = segments.some((segment) => MODULES.test(segment));

  if (isUnit && !inSamples) return "certain";
  // A directory that keeps state is still a root when its own tests or examples call it, and with a lock, when any do.
  const isMereSample = (caller: string): boolean =>
    isWithin(caller, path)
      ? isSample(path === "." ? caller : caller.slice(path.length))
      : hasLock && !inSamples && isSample(caller);
  const isCalled = signals.callers().some((caller) => !hasBackend || !isMereSample(caller));
  // A top directory that examples call is a library, unless it also keeps state or a lock.
  if ((path === "." || isAlone) && configuresProvider && !inSamples && (hasLock || hasBackend || !isCalled))
    return "certain";
  if (isCalled) return undefined;
  if (hasLock && (hasBackend || isUnit)) return "certain";
  if (signals.keepsState) return "likely";
  if (inModules) return undefined;
  if (!inSamples) return hasLock || hasBackend ? "certain" : "likely";
  // "test" is as often the name of a real environment.
  return hasBackend && inTests ? "likely" : undefined;
}
