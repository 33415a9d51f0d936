import path from "node:path";
import { pipeline } from "node:stream";
import { createInflateRaw } from "node:zlib";
import type { Entry, ZipFile } from "yauzl";
import { BadPackage, TELL_THE_PUBLISHER } from "./checksums.js";

/** The AWS provider is the largest, and takes a third of it. */
const MAX_UNPACKED_BYTES = 2 ** 32;
const MAX_FILES = 10_000;
const CHUNK_BYTES = 2 ** 20;

export interface PackedFile {
  /** One character for each byte, since a hash is made from the bytes. */
  name: string;
  read(): AsyncIterable<Buffer>;
}

/** Visits the files of a zip in turn, and not its directories. */
export async function readZip(file: string, visit: (file: PackedFile) => Promise<void>): Promise<void> {
  const { default: yauzl } = await import("yauzl");
  const zip = await yauzl.openPromise(file);
  let size = 0;
  for await (const entry of zip.eachEntry()) {
    if ((size += entry.uncompressedSize) > MAX_UNPACKED_BYTES || zip.entryCount > MAX_FILES) {
      throw new BadPackage(`Its package unpacks to more than 4 GB or ${MAX_FILES} files.`, TELL_THE_PUBLISHER);
    }
    const name = path.posix.normalize(entry.fileNameRaw.toString("latin1"));
    if (!name.endsWith("/")) await visit({ name, read: () => contentOf(zip, entry) });
  }
}

/** yauzl would inflate it too, but in pieces so small that a large binary takes much longer. */
async function* contentOf(zip: ZipFile, entry: Entry): AsyncGenerator<Buffer> {
  if (!entry.canDecodeFileData()) throw new Error("The entry is encrypted, or compressed in an unknown way.");
  const stored = await zip.openReadStreamPromise(entry, { decodeFileData: false });
  // An error ends the last stream too, and so reaches the loop.
  const content =
    entry.compressionMethod === 0
      ? stored
      : pipeline(stored, createInflateRaw({ chunkSize: CHUNK_BYTES }), () => undefined);
  let left = entry.uncompressedSize;
  for await (const chunk of content as AsyncIterable<Buffer>) {
    if ((left -= chunk.length) < 0) break;
    yield chunk;
  }
  if (left !== 0) throw new Error("The entry is not of the size that it declares.");
}
