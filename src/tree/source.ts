export const MAX_FILE_BYTES = 10 * 1024 * 1024;

export interface Entry {
  /** Relative to the top of the tree, with forward slashes. */
  path: string;
  kind: "file" | "symlink" | "submodule" | "empty-directory";
  /** The git object id, where the content is known to be that object. */
  id?: string;
}

/** Where a tree's files come from: a directory, a git commit or GitHub's API. */
export interface FileSource {
  /** Every file, symlink and submodule. Directories are implied. */
  entries: Entry[];
  /** Gets these entries ready for `read`, in as few round trips as it can. */
  prefetch(entries: Entry[]): Promise<void>;
  /** A prefetched file's text, or a symlink's target. Undefined over `MAX_FILE_BYTES`, which is never held in memory. */
  read(entry: Entry): string | undefined;
}

/** The kind of entry that a git file mode stands for. */
export function kindOfMode(mode: string): Entry["kind"] {
  return mode === "120000" ? "symlink" : mode === "160000" ? "submodule" : "file";
}
