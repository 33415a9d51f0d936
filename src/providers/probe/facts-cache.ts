// What the live probe has learned, on disk, by the hash of the package that told it.
import { createCipheriv, createDecipheriv, createHash, randomBytes } from "node:crypto";
import { packageVersion } from "../../common/package.js";
import type { DiskCache } from "../../net/cache.js";
import { PLATFORM } from "../../registry/packages.js";
import { type PackedHistory, packHistory, unpackHistory } from "../facts/packing.js";
import type { TypeFacts, TypeKey } from "../facts/types.js";
import type { Complaint } from "./complaints.js";
import type { EarlierDefaults } from "./earlier-defaults.js";

const CIPHER = "aes-256-ctr";

export class FactsCache {
  private readonly prober = packageVersion();

  constructor(private readonly files: DiskCache) {}

  /** The checksum that a release's signature last vouched for, which lets a run do without the registry. */
  shasum(address: string, version: string): Promise<string | undefined> {
    return this.files.read("facts", this.keyOf("package", address, version, PLATFORM));
  }

  keepShasum(address: string, version: string, shasum: string): Promise<void> {
    return this.files.write("facts", this.keyOf("package", address, version, PLATFORM), shasum);
  }

  /** Force-new flags and rejected defaults depend on the earlier defaults. */
  async type(shasum: string, key: TypeKey, earlier: EarlierDefaults): Promise<TypeFacts | null | undefined> {
    const history = await this.files.read<PackedHistory>("facts", this.keyOf("type", shasum, key, earlier));
    return history && unpackHistory(history)(0);
  }

  keepType(shasum: string, key: TypeKey, earlier: EarlierDefaults, facts: TypeFacts | null): Promise<void> {
    return this.files.write("facts", this.keyOf("type", shasum, key, earlier), packHistory([facts]));
  }

  async complaints(shasum: string, block: string): Promise<Complaint[] | undefined> {
    const stored = await this.files.read<[string, string]>("facts", this.keyOf("block", shasum, block));
    if (!stored) return undefined;
    const decipher = createDecipheriv(CIPHER, secretOf(block), Buffer.from(stored[0], "base64"));
    return JSON.parse(decipher.update(stored[1], "base64", "utf8") + decipher.final("utf8")) as Complaint[];
  }

  /** Messages quote values, and CI caches are shared. So only a job that has the very same block can read them. */
  keepComplaints(shasum: string, block: string, complaints: Complaint[]): Promise<void> {
    const nonce = randomBytes(16);
    const cipher = createCipheriv(CIPHER, secretOf(block), nonce);
    const sealed = cipher.update(JSON.stringify(complaints), "utf8", "base64") + cipher.final("base64");
    return this.files.write("facts", this.keyOf("block", shasum, block), [nonce.toString("base64"), sealed]);
  }

  private keyOf(...parts: unknown[]): string {
    return JSON.stringify([this.prober, ...parts]);
  }
}

function secretOf(block: string): Buffer {
  return createHash("sha256").update(block).digest();
}
