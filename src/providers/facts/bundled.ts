// Reads the facts that ship under data/facts. scripts/facts writes them.
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { cached } from "../../common/collections.js";
import { packageFile } from "../../common/package.js";
import { type PackedHistory, unpackHistory } from "./packing.js";
import type { ProviderFacts, TypeFacts, TypeKey } from "./types.js";

export const BUNDLE_FORMAT = 1;

/** A provider's `index.json`. Its types are sorted by key and cut into shards, so that a review reads only a few. */
export interface BundleIndex {
  format: number;
  versions: string[];
  /** The first key of each shard. */
  shards: TypeKey[];
}

export type Shard = Partial<Record<TypeKey, PackedHistory>>;

export interface Bundle extends ProviderFacts {
  /** Every type that any version has. This reads all shards. */
  keys(): TypeKey[];
}

/** Former addresses under which the registries still serve the same releases. */
const MOVED = new Map([["hashicorp/github", "integrations/github"]]);

const opened = new Map<string, Bundle | undefined>();

/** The facts for `namespace/type`, which are the same on both public registries. */
export function bundledFacts(provider: string): ProviderFacts | undefined {
  const name = provider.toLowerCase();
  if (!/^[a-z0-9-]+\/[a-z0-9-]+$/.test(name)) return undefined;
  return cached(opened, name, () => openBundle(packageFile("data", "facts", MOVED.get(name) ?? name)));
}

export function shardFile(directory: string, shard: number): string {
  return path.join(directory, `${String(shard).padStart(3, "0")}.json.br`);
}

export function openBundle(directory: string): Bundle | undefined {
  const indexFile = path.join(directory, "index.json");
  if (!existsSync(indexFile)) return undefined;
  const { format, versions, shards } = JSON.parse(readFileSync(indexFile, "utf8")) as BundleIndex;
  if (format !== BUNDLE_FORMAT) throw new Error(`${indexFile} has format ${format}, and not ${BUNDLE_FORMAT}.`);

  const shardCache = new Map<number, Shard>();
  const readers = new Map<TypeKey, ((index: number) => TypeFacts | null) | undefined>();
  const shardAt = (shard: number): Shard =>
    cached(shardCache, shard, () => {
      return JSON.parse(brotliDecompressSync(readFileSync(shardFile(directory, shard))).toString()) as Shard;
    });

  return {
    versions,
    keys: () => shards.flatMap((_, shard) => Object.keys(shardAt(shard)) as TypeKey[]),
    typeAt(key, version) {
      const index = versions.indexOf(version);
      // `null` would claim that the version lacks the type.
      if (index < 0) throw new Error(`Version ${version} is not among the facts in ${directory}.`);
      const reader = cached(readers, key, () => {
        const shard = shards.findLastIndex((first) => first <= key);
        const history = shard < 0 ? undefined : shardAt(shard)[key];
        return history && unpackHistory(history);
      });
      return reader?.(index) ?? null;
    },
  };
}
