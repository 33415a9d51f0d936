// Reads a module's archive in memory, so that no name in it decides where anything is written.
import { once } from "node:events";
import { unzipSync } from "fflate";
import { Parser, type ReadEntry } from "tar";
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
    if (format === "zip") readZip(bytes, builder);
    else await readTar(bytes, builder);
  } catch (error) {
    if (error instanceof RequestFailure) throw error;
    throw new RequestFailure("malformed", `The download is not a readable ${format} archive.`, "Check its `source`.");
  }
  return builder.contents;
}

function readZip(bytes: Buffer, builder: ContentsBuilder): void {
  const files = unzipSync(bytes, { filter: ({ name, originalSize }) => builder.wants(name, "file", originalSize) });
  for (const [name, content] of Object.entries(files)) builder.add(name, "file", decode(Buffer.from(content)));
}

async function readTar(bytes: Buffer, builder: ContentsBuilder): Promise<void> {
  let unpacked = 0;
  const read = (entry: ReadEntry): void => {
    const { path, type, size, linkpath = "" } = entry;
    if ((unpacked += size) > MAX_PACKAGE_BYTES) throw tooLarge("unpacks to more than 256 MB");
    const kind = type === "SymbolicLink" ? "symlink" : "file";
    const chunks: Buffer[] = [];
    if (builder.wants(path, kind, size) && (type === "File" || kind === "symlink")) {
      entry.on("data", (chunk) => chunks.push(chunk));
      entry.on("end", () => builder.add(path, kind, kind === "file" ? decode(Buffer.concat(chunks)) : linkpath));
    }
    entry.resume();
  };
  const parser = new Parser({ strict: true, onReadEntry: read });
  const ended = once(parser, "end");
  // Small pieces, so that a compression bomb is refused before much of it is inflated.
  const feed = async (): Promise<void> => {
    for (let at = 0; at < bytes.length; at += 16_384)
      await Promise.resolve(parser.write(bytes.subarray(at, at + 16_384)));
    parser.end();
  };
  await Promise.all([ended, feed()]);
}
