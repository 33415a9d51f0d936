// The releases of one provider that have been probed: the bundle, overlaid with results saved since it was written.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import semver from "semver";
import { openBundle, type Shard } from "../../src/providers/facts/bundled.js";
import { packHistory, unpackHistory } from "../../src/providers/facts/packing.js";
import type { TypeFacts, TypeKey } from "../../src/providers/facts/types.js";

export interface ProbedRelease {
  version: string;
  types: Map<TypeKey, TypeFacts>;
  /** The earlier releases whose defaults its force-new flags were tested against. */
  basis: string[];
}

export function packTypes(types: Map<TypeKey, TypeFacts>): Shard {
  return Object.fromEntries([...types].map(([key, facts]) => [key, packHistory([facts])]));
}

export function unpackTypes(packed: Shard): Map<TypeKey, TypeFacts> {
  return present(
    Object.entries(packed).map(([key, history]) => [key as TypeKey, history && unpackHistory(history)(0)]),
  );
}

function present(entries: [TypeKey, TypeFacts | null | undefined][]): Map<TypeKey, TypeFacts> {
  return new Map(entries.flatMap(([key, facts]) => (facts ? [[key, facts] as const] : [])));
}

export class Store {
  readonly #releases = new Map<string, ProbedRelease>();

  constructor(
    bundleDirectory: string | undefined,
    readonly cacheDirectory: string,
  ) {
    const bundle = bundleDirectory === undefined ? undefined : openBundle(bundleDirectory);
    const keys = bundle?.keys() ?? [];
    bundle?.versions.forEach((version, index) => {
      const types = present(keys.map((key) => [key, bundle.typeAt(key, version)]));
      this.#releases.set(version, { version, types, basis: bundle.versions.slice(0, index) });
    });
    for (const file of existsSync(cacheDirectory) ? readdirSync(cacheDirectory) : []) {
      if (!file.endsWith(".json")) continue;
      const text = readFileSync(path.join(cacheDirectory, file), "utf8");
      const saved = JSON.parse(text) as Omit<ProbedRelease, "types"> & { types: Shard };
      this.#releases.set(saved.version, { ...saved, types: unpackTypes(saved.types) });
    }
  }

  /** Ascending. */
  get releases(): ProbedRelease[] {
    return [...this.#releases.values()].sort((a, b) => semver.compare(a.version, b.version));
  }

  get(version: string): ProbedRelease | undefined {
    return this.#releases.get(version);
  }

  before(version: string): ProbedRelease[] {
    return this.releases.filter((release) => semver.lt(release.version, version));
  }

  /** Whether it was probed since the bundle was written. */
  isSaved(version: string): boolean {
    return existsSync(this.#fileOf(version));
  }

  #fileOf(version: string): string {
    return path.join(this.cacheDirectory, `${version}.json`);
  }

  save(release: ProbedRelease): void {
    const file = this.#fileOf(release.version);
    mkdirSync(this.cacheDirectory, { recursive: true });
    writeFileSync(`${file}.part`, JSON.stringify({ ...release, types: packTypes(release.types) }));
    renameSync(`${file}.part`, file);
    this.#releases.set(release.version, release);
  }
}
