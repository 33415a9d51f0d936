// Tells roots from modules and examples. Only a root needs a lock file, and asking one of anything else is a false alarm.

export type Confidence = "certain" | "likely";

export interface Signals {
  path: string;
  isUnit: boolean;
  hasLock: boolean;
  hasBackend: boolean;
  configuresProvider: boolean;
  /** No other directory holds configuration. */
  isAlone: boolean;
  /** Asked last, since it takes a look at the whole repository. */
  isCalled(): boolean;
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

export function confidenceOf(signals: Signals): Confidence | undefined {
  const { path, isUnit, hasLock, hasBackend, configuresProvider, isAlone } = signals;
  if (!isUnit && !hasLock && !hasBackend && !configuresProvider) return undefined;
  const segments = path.split("/");
  const inTests = segments.some((segment) => TEST.test(segment));
  const inSamples = inTests || holdsFragments(path) || segments.some((segment) => EXAMPLE.test(segment));
  const inModules = segments.some((segment) => MODULES.test(segment));

  if (isUnit && !inSamples) return "certain";
  // A top directory that examples call is a library, unless it also keeps state or a lock.
  const isTop = path === "." || isAlone;
  if (isTop && configuresProvider && !inSamples && (hasLock || hasBackend || !signals.isCalled())) return "certain";
  if (signals.isCalled()) return undefined;
  if (hasLock && (hasBackend || isUnit)) return "certain";
  if (inModules) return undefined;
  if (!inSamples) return hasLock || hasBackend ? "certain" : "likely";
  // "test" is as often the name of a real environment.
  return hasBackend && inTests ? "likely" : undefined;
}
