import { createHash, randomUUID } from "node:crypto";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import path from "node:path";

/** Each is a directory of the cache. */
export type Shelf = "http" | "facts" | "modules" | "hashes";

/** JSON on disk, by key. It only saves time, so a damaged or read-only cache acts as an empty one. */
export class DiskCache {
  constructor(readonly directory: string) {}

  /** What `write` stored under this key. The content is checked against a digest, so it is whole or absent. */
  async read<T>(shelf: Shelf, key: string): Promise<T | undefined> {
    const stored = await readFile(this.fileOf(shelf, key), "utf8").catch(() => "");
    const json = stored.slice(stored.indexOf("\n") + 1);
    return stored.startsWith(`${digestOf(json)}\n`) ? (JSON.parse(json) as T) : undefined;
  }

  async write(shelf: Shelf, key: string, value: unknown): Promise<void> {
    const json = JSON.stringify(value);
    // Jobs may share the directory, so none may see half a file.
    const draft = path.join(this.directory, shelf, `${randomUUID()}.tmp`);
    try {
      await mkdir(path.dirname(draft), { recursive: true, mode: 0o700 });
      await writeFile(draft, `${digestOf(json)}\n${json}`);
      await rename(draft, this.fileOf(shelf, key));
    } catch {
      await rm(draft, { force: true }).catch(() => undefined);
    }
  }

  private fileOf(shelf: Shelf, key: string): string {
    return path.join(this.directory, shelf, digestOf(key));
  }
}

function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}
