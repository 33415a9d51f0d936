export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

/** The value under `key`, which is computed and stored on first use. */
export function cached<K, V>(cache: Map<K, V>, key: K, compute: () => V): V {
  const known = cache.get(key);
  if (known !== undefined || cache.has(key)) return known as V;
  const value = compute();
  cache.set(key, value);
  return value;
}

/** Orders text the same way on every machine, which `localeCompare` does not. */
export function byText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** The items whose key an earlier item has. */
export function repeats<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  const seen = new Set<unknown>();
  return items.filter((item) => seen.size === seen.add(keyOf(item)).size);
}

/** A function that computes its result once for each object. */
export function perObject<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  const results = new WeakMap<K, V>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as V;
  };
}

/** `flatMap` for the few loops that run for every file or block. The built-in one is several times slower. */
export function concatMap<T, U>(items: readonly T[], pieces: (item: T) => readonly U[]): U[] {
  const all: U[] = [];
  const add = (piece: U): number => all.push(piece);
  items.forEach((item) => pieces(item).forEach(add));
  return all;
}

/** A function of text that keeps its results, up to a number that a long-lived process can afford. */
export function perText<V>(compute: (text: string) => V): (text: string) => V {
  const results = new Map<string, V>();
  return (text) => {
    if (results.size > 10_000) results.clear();
    return cached(results, text, () => compute(text));
  };
}
