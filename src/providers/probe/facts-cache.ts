// What the live probe has learned, on disk. It only saves time, so a damaged or read-only cache acts as an empty one.
import { packageVersion } from "../../common/package.js";
import { type PackedHistory, packHistory, unpackHistory } from "../facts/packing.js";
import type { TypeFacts, TypeKey } from "../facts/types.js";
import type { DiskCache } from "../../net/cache.js";
import { PLATFORM } from "../../registry/packages.js";
import type { EarlierDefaults } from "./earlier-defaults.js";

/** All that one type's facts depend on. Force-new flags are tested against the earlier defaults. */
export interface Question {
  address: string;
  version: string;
  key: TypeKey;
  earlier: EarlierDefaults;
}

export interface Answer {
  facts: TypeFacts | null;
  /** Of the package that gave it. */
  shasum: string;
}

export class FactsCache {
  private readonly prober = packageVersion();

  constructor(private readonly files: DiskCache) {}

  async read(question: Question): Promise<Answer | undefined> {
    const stored = await this.files.read<{ history: PackedHistory; shasum: string }>("facts", this.keyOf(question));
    return stored && { facts: unpackHistory(stored.history)(0), shasum: stored.shasum };
  }

  write(question: Question, { facts, shasum }: Answer): Promise<void> {
    return this.files.write("facts", this.keyOf(question), { history: packHistory([facts]), shasum });
  }

  private keyOf({ address, version, key, earlier }: Question): string {
    return JSON.stringify([this.prober, PLATFORM, address, version, key, earlier]);
  }
}
