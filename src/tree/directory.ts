import { closeSync, fstatSync, openSync, readdirSync, readFileSync, readlinkSync, readSync } from "node:fs";
import { childOf } from "../common/paths.js";
import { type Entry, type FileSource, MAX_FILE_BYTES } from "./source.js";

const SMALL_FILE_BYTES = 64 * 1024;
/** The unused end of a buffer that small files are read into, one after another. */
let room = Buffer.alloc(0);

/** Directories that tools fill with other people's code. */
export function isInToolDirectory(path: string): boolean {
  return /(^|\/)(\.git|\.terraform|\.terragrunt-(cache|stack)|node_modules)(\/|$)/.test(path);
}

/** The files under a directory that is not in git. Symlinks are listed and never followed. */
export function directorySource(top: string): FileSource {
  const entries: Entry[] = [];
  const directories = ["."];
  for (const directory of directories) {
    const children = readdirSync(`${top}/${directory}`, { withFileTypes: true });
    if (!children.length) entries.push({ path: directory, kind: "empty-directory" });
    for (const child of children) {
      const path = childOf(directory, child.name);
      if (child.isSymbolicLink()) entries.push({ path, kind: "symlink" });
      else if (child.isFile()) entries.push({ path, kind: "file" });
      else if (child.isDirectory() && !isInToolDirectory(child.name)) directories.push(path);
    }
  }
  return { entries, prefetch: () => Promise.resolve(), read: (entry) => readFromDisk(top, entry) };
}

export function readFromDisk(top: string, { path, kind }: Entry): Buffer | "too-large" {
  if (kind === "symlink") return readlinkSync(`${top}/${path}`, "buffer");
  const descriptor = openSync(`${top}/${path}`, "r");
  try {
    // Nearly every file fits in one read, which spares asking for its size.
    if (room.length < SMALL_FILE_BYTES) room = Buffer.allocUnsafeSlow(SMALL_FILE_BYTES * 8);
    const length = readSync(descriptor, room, 0, SMALL_FILE_BYTES, 0);
    if (length < SMALL_FILE_BYTES) {
      const bytes = room.subarray(0, length);
      room = room.subarray(length);
      return bytes;
    }
    return fstatSync(descriptor).size > MAX_FILE_BYTES ? "too-large" : readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
