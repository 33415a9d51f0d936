// What the live probe has learned, on disk. It only saves time, so a damaged or read-only cache acts as an empty one.
import { packageVersion } from "../../common/package.js";
import { type PackedHistory, packHistory, unpackHistory } from "../facts/packing.js";
import type { TypeFacts, TypeKey } from "../facts/types.js";
import { ReplyCache } from "../http/cache.js";
import { PLATFORM } from "./download.js";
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
  private readonly files: ReplyCache;
  private readonly prober = packageVersion();

  constructor(directory: string) {
    this.files = new ReplyCache(directory);
  }

  async read(question: Question): Promise<Answer | undefined> {
    const stored = await this.files.read(this.urlOf(question));
    try {
      const { history, shasum } = JSON.parse(stored?.text ?? "") as { history: PackedHistory; shasum: string };
      return { facts: unpackHistory(history)(0), shasum };
    } catch {
      return undefined;
    }
  }

  write(question: Question, { facts, shasum }: Answer): Promise<void> {
    const url = this.urlOf(question);
    const text = JSON.stringify({ history: packHistory([facts]), shasum });
    return this.files.write(url, { url, text, storedAt: Date.now() });
  }

  private urlOf({ address, version, key, earlier }: Question): string {
    return `facts:${encodeURIComponent(JSON.stringify([this.prober, PLATFORM, address, version, key, earlier]))}`;
  }
}
