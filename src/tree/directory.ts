import { closeSync, fstatSync, openSync, readdirSync, readFileSync, readlinkSync, readSync } from "node:fs";
import { childOf } from "../common/paths.js";
import { decode } from "./encoding.js";
import { type Entry, type FileSource, MAX_FILE_BYTES } from "./source.js";

/** Nearly every file fits in this, which spares asking for its size and allocating for it. */
const scratch = Buffer.allocUnsafe(64 * 1024);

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

export function readFromDisk(top: string, { path, kind }: Entry): string | undefined {
  if (kind === "symlink") return readlinkSync(`${top}/${path}`);
  const descriptor = openSync(`${top}/${path}`, "r");
  try {
    const length = readSync(descriptor, scratch, 0, scratch.length, 0);
    if (length < scratch.length) return decode(scratch.subarray(0, length));
    return fstatSync(descriptor).size > MAX_FILE_BYTES ? undefined : decode(readFileSync(descriptor));
  } finally {
    closeSync(descriptor);
  }
}
