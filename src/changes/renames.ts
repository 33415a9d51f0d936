// Git's rename detection pairs identical lock files with the wrong roots, so roots are matched by what they are.
import { groupBy } from "../common/collections.js";
import { nameOf } from "../common/paths.js";
import type { Root } from "../terraform/repository.js";

const LEAST_SIMILARITY = 0.6;
/** Looking for similar content compares every pair. */
const MAX_COMPARISONS = 250_000;

/** For each added root that is a removed one under a new path, that removed root. */
export function matchRenames(removed: Root[], added: Root[]): Map<Root, Root> {
  const matches = new Map<Root, Root>();
  const free = new Set(removed);
  const match = (root: Root, old: Root): void => {
    matches.set(root, old);
    free.delete(old);
  };
  const unmatched = (): Root[] => (free.size ? added.filter((root) => !matches.has(root)) : []);

  const contentOf = (root: Root): string => linesOf(root).join("\n");
  for (const keyOf of [stateKeyOf, (root: Root) => `${nameOf(root.path)}\n${contentOf(root)}`, contentOf]) {
    const candidates = groupBy(added.length ? free : [], keyOf);
    for (const [key, roots] of groupBy(unmatched(), keyOf)) {
      const olds = candidates.get(key) ?? [];
      // A state key that several roots share is completed elsewhere, and tells them no more apart than none.
      if (!key || (keyOf === stateKeyOf && roots.length + olds.length > 2)) continue;
      roots.forEach((root, index) => olds[index] && match(root, olds[index]));
    }
  }

  if (unmatched().length * free.size > MAX_COMPARISONS) return matches;
  const lines = new Map([...free, ...unmatched()].map((root) => [root, new Set(linesOf(root))]));
  const pairs = unmatched().flatMap((root) =>
    [...free].map((old) => ({ root, old, score: similarity(lines.get(root), lines.get(old)) })),
  );
  for (const { root, old, score } of pairs.sort((a, b) => b.score - a.score)) {
    if (score >= LEAST_SIMILARITY && !matches.has(root) && free.has(old)) match(root, old);
  }
  return matches;
}

/** The backend's settings, where they name a state. */
function stateKeyOf({ module: { backend } }: Root): string {
  const text = backend?.source.text.slice(backend.start, backend.end) ?? "";
  return /\b(key|path|prefix|name|address)"?\s*[=:]/.test(text) ? text.replace(/\s+/g, "") : "";
}

function linesOf({ unit, module }: Root): string[] {
  const files = unit ? unit.files.slice(-1) : module.files;
  // Moving a root changes how far up its relative paths go.
  return files
    .flatMap(({ source }) => source.text.replace(/[ \t\r]+|\.\.\//g, "").split("\n"))
    .filter((line) => line.length > 1);
}

function similarity(a = new Set<string>(), b = new Set<string>()): number {
  const common = [...a].filter((line) => b.has(line)).length;
  return common / (a.size + b.size - common || 1);
}
