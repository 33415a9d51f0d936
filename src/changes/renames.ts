// Git's rename detection pairs identical lock files with the wrong roots, so roots are matched by what they are.
import { cached, groupBy, perObject } from "../common/collections.js";
import { nameOf } from "../common/paths.js";
import type { Configuration } from "../terraform/configuration.js";
import { addressOf } from "../terraform/module.js";
import type { Root } from "../terraform/repository.js";

const LEAST_SIMILARITY = 0.6;
/** Each added root is compared with this many removed ones, those that share its rarest lines. */
const MAX_CANDIDATES = 50;

/** The base's root, where it had a backend and a lock and the head's has neither. They may have gone elsewhere. */
export function hasMovedOut(base: Root | undefined, head: Root): Root | undefined {
  return base?.module.backend && base.lock && !head.module.backend && !head.lock ? base : undefined;
}

/** For each added root that is an old one under a new path, that old root. One that is `emptied` goes by its backend. */
export function matchRenames(removed: Root[], emptied: Root[], added: Root[]): Map<Root, Root> {
  const matches = new Map<Root, Root>();
  const free = new Set(added.length ? [...removed, ...emptied] : []);
  const match = (root: Root, old: Root): void => {
    matches.set(root, old);
    free.delete(old);
  };
  const unmatched = (): Root[] => (free.size ? added.filter((root) => !matches.has(root)) : []);
  const matchBy = (keyOf: (root: Root) => string, mustBeAlone = false): void => {
    const candidates = groupBy(free, keyOf);
    for (const [key, roots] of groupBy(unmatched(), keyOf)) {
      const olds = candidates.get(key) ?? [];
      if (!key || (mustBeAlone && roots.length + olds.length > 2)) continue;
      roots.forEach((root, index) => olds[index] && match(root, olds[index]));
    }
  };

  // A state key that several roots share is completed elsewhere, and tells them no more apart than none.
  matchBy(stateKeyOf, true);
  for (const old of emptied.filter((root) => free.has(root))) {
    const heirs = unmatched().filter((root) => root.lock && backendOf(root) === backendOf(old));
    const heir = heirs.find(({ modules }) => modules.some(({ module }) => module.directory === old.path)) ?? heirs[0];
    if (heir) match(heir, old);
    free.delete(old);
  }
  const contentOf = (root: Root): string => linesOf(root).join("\n");
  matchBy((root) => `${nameOf(root.path)}\n${contentOf(root)}`);
  matchBy(contentOf);
  // A root that is rewritten as it moves still declares the same things, and names no other state.
  for (const featuresOf of [linesOf, addressesOf]) {
    for (const { root, old } of similarPairs(unmatched(), [...free], featuresOf)) {
      const isOtherState = featuresOf === addressesOf && stateKeyOf(root) !== stateKeyOf(old);
      if (!isOtherState && !matches.has(root) && free.has(old)) match(root, old);
    }
  }
  return matches;
}

/** Most similar first. Comparing every pair would take too long where a thousand roots move. */
function similarPairs(
  added: Root[],
  removed: Root[],
  featuresOf: (root: Root) => string[],
): { root: Root; old: Root }[] {
  const features = new Map(
    [...(added.length ? removed : []), ...added].map((root) => [root, new Set(featuresOf(root))]),
  );
  const holders = new Map<string, Root[]>();
  for (const old of removed)
    for (const feature of features.get(old) ?? []) cached(holders, feature, () => []).push(old);
  const namesakes = groupBy(removed, ({ path }) => nameOf(path));
  const pairs = added.flatMap((root) => {
    const rarestFirst = Array.from(features.get(root) ?? [], (feature) => holders.get(feature) ?? []);
    const candidates = new Set<Root>();
    for (const olds of [namesakes.get(nameOf(root.path)) ?? [], ...rarestFirst.sort((a, b) => a.length - b.length)]) {
      for (const old of olds.slice(0, MAX_CANDIDATES)) if (candidates.size < 2 * MAX_CANDIDATES) candidates.add(old);
    }
    return Array.from(candidates, (old) => ({ root, old, score: similarity(features.get(root), features.get(old)) }));
  });
  return pairs.filter(({ score }) => score >= LEAST_SIMILARITY).sort((a, b) => b.score - a.score);
}

function backendOf({ module: { backend } }: Root): string {
  return backend?.source.text.slice(backend.start, backend.end).replace(/\s+/g, " ") ?? "";
}

/** The backend's settings, where they name a state. */
function stateKeyOf(root: Root): string {
  const text = backendOf(root);
  return /\b(key|path|prefix|name|address)"? ?[=:]/.test(text) ? text.replaceAll(" ", "") : "";
}

function linesOf({ unit, module }: Root): string[] {
  const files = unit ? unit.files.slice(-1) : module.files;
  // Moving a root changes how far up its relative paths go.
  return files
    .flatMap(({ source }) => source.text.replace(/[ \t\r]+|\.\.\//g, "").split("\n"))
    .filter((line) => line.length > 1);
}

/** The resources and remote modules that a root declares, in whichever module. */
export const addressesOf = perObject(({ modules, remoteCalls }: Configuration): string[] => [
  ...modules.flatMap(({ module, remote }) => (remote ? [] : module.resources.map(addressOf))),
  ...remoteCalls.flatMap(({ source, within }) => (within ? [] : source.id)),
]);

function similarity(a = new Set<string>(), b = new Set<string>()): number {
  const common = [...a].filter((line) => b.has(line)).length;
  return common / (a.size + b.size - common || 1);
}
