// Writes one provider's directory under data/facts.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { brotliCompressSync } from "node:zlib";
import { byText, unique } from "../../src/common/collections.js";
import { BUNDLE_FORMAT, type BundleIndex, type Shard, shardFile } from "../../src/providers/facts/bundled.js";
import { packHistory } from "../../src/providers/facts/packing.js";
import type { ProbedRelease } from "./store.js";

/** Before compression. Larger shards compress better, and smaller ones load faster. */
const SHARD_BYTES = 256 * 1024;

export function writeBundle(
  directory: string,
  releases: Omit<ProbedRelease, "basis">[],
  shardBytes = SHARD_BYTES,
): void {
  const index: BundleIndex = { format: BUNDLE_FORMAT, versions: releases.map(({ version }) => version), shards: [] };
  const shards: Shard[] = [];
  let shard: Shard = {};
  let size = Infinity;
  for (const key of unique(releases.flatMap(({ types }) => [...types.keys()])).sort(byText)) {
    const history = packHistory(releases.map(({ types }) => types.get(key) ?? null));
    const bytes = JSON.stringify(history).length;
    if (size + bytes > shardBytes) {
      shards.push((shard = {}));
      index.shards.push(key);
      size = 0;
    }
    shard[key] = history;
    size += bytes;
  }

  // Compress first, so that an interruption of the slow part leaves the old bundle whole.
  const compressed = shards.map((content) => brotliCompressSync(JSON.stringify(content)));
  rmSync(directory, { recursive: true, force: true });
  mkdirSync(directory, { recursive: true });
  compressed.forEach((bytes, number) => writeFileSync(shardFile(directory, number), bytes));
  writeFileSync(path.join(directory, "index.json"), `${JSON.stringify(index, null, 1)}\n`);
}
