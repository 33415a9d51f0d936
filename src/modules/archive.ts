// Reads a module's archive in memory, so that no name in it decides where anything is written.
import { once } from "node:events";
import { Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { Parser, type ReadEntry } from "tar";
import yauzl from "yauzl";
import { bytesOf } from "../net/client.js";
import { RequestFailure } from "../net/failure.js";
import { notAllowed } from "../net/hosts.js";
import type { Run } from "../net/run.js";
import { decode } from "../tree/encoding.js";
import type { ArchiveAddress } from "./address.js";
import { type Contents, ContentsBuilder, MAX_PACKAGE_BYTES, tooLarge } from "./contents.js";

const GITHUB = /^((api|codeload)\.)?github\.com$|^(objects|release-assets)\.githubusercontent\.com$/;

export async function fetchArchive({ url, format }: ArchiveAddress, run: Run): Promise<Contents> {
  const mayFollow = (target: URL): boolean =>
    run.hosts.isRegistryOrigin(target) ||
    (target.protocol === "https:" && (GITHUB.test(target.host) || run.hosts.allows(target.host)));
  if (!mayFollow(url)) throw notAllowed(url.host);
  const bytes = await run.http.download({ url, mayFollow }, MAX_PACKAGE_BYTES, bytesOf);
  const builder = new ContentsBuilder();
  try {
    if (format === "zip") await readZip(bytes, builder);
    else await readTar(bytes, builder);
  } catch (error) {
    if (error instanceof RequestFailure) throw error;
    throw new RequestFailure("malformed", `The download is not a readable ${format} archive.`, "Check its `source`.");
  }
  return builder.contents;
}

/** yauzl holds each entry to the size that it declares. */
async function readZip(bytes: Buffer, builder: ContentsBuilder): Promise<void> {
  const zip = await yauzl.fromBufferPromise(bytes);
  for await (const entry of zip.eachEntry()) {
    if (builder.wants(entry.fileName, "file", entry.uncompressedSize))
      builder.add(entry.fileName, "file", decode(await bytesOf(await zip.openReadStreamPromise(entry))));
  }
}

async function readTar(bytes: Buffer, builder: ContentsBuilder): Promise<void> {
  const read = (entry: ReadEntry): void => {
    const { path, type, size, linkpath = "" } = entry;
    const kind = type === "SymbolicLink" ? "symlink" : "file";
    const chunks: Buffer[] = [];
    if (builder.wants(path, kind, size) && (type === "File" || kind === "symlink")) {
      entry.on("data", (chunk) => chunks.push(chunk));
      entry.on("end", () => builder.add(path, kind, kind === "file" ? decode(Buffer.concat(chunks)) : linkpath));
    }
    entry.resume();
  };
  const parser = new Parser({ strict: true, brotli: false, zstd: false, onReadEntry: read });
  const ended = once(parser, "end");
  // The parser could inflate it too, but would not count what lies between and behind the entries.
  const pieces = isGzip(bytes) ? createGunzip({ chunkSize: 2 ** 18 }).end(bytes) : Readable.from([bytes]);
  const feed = async (): Promise<void> => {
    let unpacked = 0;
    for await (const piece of pieces as AsyncIterable<Buffer>) {
      if (!unpacked && isGzip(piece)) throw new Error("It is compressed twice.");
      if ((unpacked += piece.length) > MAX_PACKAGE_BYTES) throw tooLarge("unpacks to more than 256 MB");
      parser.write(piece);
    }
    parser.end();
  };
  await Promise.all([ended, feed()]);
}

function isGzip(bytes: Buffer): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}
