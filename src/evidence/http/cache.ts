import { createHash, randomUUID } from "node:crypto";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import path from "node:path";

export interface StoredReply {
  /** After redirects. */
  url: string;
  text: string;
  etag?: string;
  storedAt: number;
}

/** Replies on disk. It only saves time, so a damaged or read-only cache acts as an empty one. */
export class ReplyCache {
  constructor(private readonly directory: string) {}

  async read(url: string): Promise<StoredReply | undefined> {
    try {
      const reply = JSON.parse(await readFile(this.fileOf(url), "utf8")) as StoredReply;
      return typeof reply.text === "string" && URL.canParse(reply.url) ? reply : undefined;
    } catch {
      return undefined;
    }
  }

  async write(url: string, reply: StoredReply): Promise<void> {
    // Jobs may share the directory, so none may see half a file.
    const draft = path.join(this.directory, `${randomUUID()}.tmp`);
    try {
      await mkdir(this.directory, { recursive: true, mode: 0o700 });
      await writeFile(draft, JSON.stringify(reply));
      await rename(draft, this.fileOf(url));
    } catch {
      await rm(draft, { force: true }).catch(() => undefined);
    }
  }

  private fileOf(url: string): string {
    return path.join(this.directory, `${createHash("sha256").update(url).digest("hex")}.json`);
  }
}
