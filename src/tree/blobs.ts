import { UserError } from "../common/errors.js";
import { decode } from "./encoding.js";
import { GitFailure, REPAIR } from "./git-failure.js";
import { streamGit } from "./git.js";
import { MAX_FILE_BYTES } from "./source.js";

type Content = Buffer | "too-large";

/** The blobs of one repository. Trees that share a store read each blob once. */
export class BlobStore {
  private readonly blobs = new Map<string, Content>();

  constructor(
    readonly directory: string,
    readonly env?: NodeJS.ProcessEnv,
  ) {}

  /** Reads all that are still missing through one git process. */
  async load(ids: string[]): Promise<void> {
    const missing = new Set(ids.filter((id) => !this.blobs.has(id)));
    if (!missing.size) return;
    const options = { env: this.env, input: `${[...missing].join("\n")}\n` };
    const args = ["cat-file", "--batch", "--buffer"];
    const complaints = await streamGit(this.directory, args, options, batchReader(this.blobs));
    // Git calls an object that it cannot read missing, and succeeds.
    if (complaints && ids.some((id) => !this.blobs.has(id))) throw new GitFailure(args, this.directory, 0, complaints);
  }

  text(id: string, path: string): string | undefined {
    const content = this.blobs.get(id);
    if (content) return content === "too-large" ? undefined : decode(content);
    throw new UserError(`The content of ${path} (${id}) is missing from this clone. ${REPAIR}`);
  }
}

/** Splits `cat-file --batch` output, which is "ID TYPE SIZE\nCONTENT\n" or "ID missing\n" for each object. */
function batchReader(blobs: Map<string, Content>): (chunk: Buffer) => void {
  let header = "";
  let current: { content: Content; size: number; seen: number } | undefined;
  return (chunk) => {
    let at = 0;
    while (at < chunk.length) {
      if (current) {
        const length = Math.min(current.size + 1 - current.seen, chunk.length - at);
        if (current.content !== "too-large") chunk.copy(current.content, current.seen, at, at + length);
        at += length;
        current.seen += length;
        if (current.seen > current.size) current = undefined;
        continue;
      }
      const newline = chunk.indexOf(10, at);
      header += chunk.toString("latin1", at, newline < 0 ? chunk.length : newline);
      if (newline < 0) return;
      const id = header.slice(0, header.indexOf(" "));
      const size = Number(header.slice(header.lastIndexOf(" ") + 1));
      header = "";
      at = newline + 1;
      if (Number.isNaN(size)) continue;
      if (at + size < chunk.length) {
        blobs.set(id, chunk.subarray(at, at + size));
        at += size + 1;
      } else {
        current = { content: size > MAX_FILE_BYTES ? "too-large" : Buffer.allocUnsafe(size), size, seen: 0 };
        blobs.set(id, current.content);
      }
    }
  };
}
