import { ancestry, childOf, nameOf, parentOf } from "../common/paths.js";
import type { Entry, FileSource } from "./source.js";

/** As many as Linux follows before it calls it a loop. */
const MAX_LINKS = 40;
const NOTHING = new Map<string, Entry>();

export interface Resolution {
  /** `outside`: it leaves the repository, and was not followed. */
  kind: "file" | "directory" | "missing" | "outside";
  /** With every symlink followed. */
  path: string;
  /** The symlinks that were followed on the way. */
  links: string[];
}

/** A read-only set of files. Paths never reach the disk unless they are in the listing. */
export class Tree {
  /** By path. */
  readonly submodules = new Map<string, Entry>();
  readonly symlinks: Entry[] = [];
  private readonly children = new Map<string, Map<string, Entry>>([[".", new Map()]]);

  private constructor(private readonly source: FileSource) {
    const links = new Set(source.entries.filter(({ kind }) => kind === "symlink").map(({ path }) => path));
    // Listings come sorted, so an entry nearly always lies in the same directory as the one before it.
    let prefix: string | undefined;
    let siblings: Map<string, Entry> | undefined;
    for (const entry of source.entries) {
      const { path, kind } = entry;
      const nameStart = path.lastIndexOf("/") + 1;
      if (nameStart !== prefix?.length || !path.startsWith(prefix)) {
        prefix = path.slice(0, nameStart);
        // Git still lists the files of a directory that a symlink has replaced. Reading them would follow it.
        const isBehindLink = links.size > 0 && ancestry(parentOf(path)).some((above) => links.has(above));
        siblings = isBehindLink ? undefined : this.directory(parentOf(path));
      }
      if (!siblings) continue;
      if (kind === "submodule") this.submodules.set(path, entry);
      else if (kind === "empty-directory") this.directory(path);
      else siblings.set(path.slice(nameStart), entry);
      if (kind === "symlink") this.symlinks.push(entry);
    }
  }

  static async open(source: FileSource): Promise<Tree> {
    const tree = new Tree(source);
    if (tree.symlinks.length) await source.prefetch(tree.symlinks);
    return tree;
  }

  /** Gets these files ready for `read` and `text`. Paths that name no file are passed over. */
  async load(paths: Iterable<string>): Promise<void> {
    const entries = Array.from(paths, (path) => this.fileAt(path)).filter((entry) => entry !== undefined);
    if (entries.length) await this.source.prefetch(entries);
  }

  /** As `load`, for every file whose name passes a test. */
  async loadNamed(isWanted: (name: string) => boolean): Promise<void> {
    const entries: Entry[] = [];
    for (const listing of this.children.values()) {
      listing.forEach((entry, name) => {
        const file = !isWanted(name) ? undefined : entry.kind === "file" ? entry : this.fileAt(entry.path);
        if (file) entries.push(file);
      });
    }
    if (entries.length) await this.source.prefetch(entries);
  }

  directories(): Iterable<string> {
    return this.children.keys();
  }

  *entries(): Generator<Entry> {
    for (const listing of this.children.values()) yield* listing.values();
    yield* this.submodules.values();
  }

  /** The files and symlinks directly in a directory, by name. */
  list(directory: string): ReadonlyMap<string, Entry> {
    return this.children.get(directory) ?? NOTHING;
  }

  /** The file, symlink or submodule that is listed at a path. */
  entryAt(path: string): Entry | undefined {
    return this.list(parentOf(path)).get(nameOf(path)) ?? this.submodules.get(path);
  }

  isInSubmodule(path: string): boolean {
    return ancestry(parentOf(path)).some((above) => this.submodules.has(above));
  }

  /** The file that a path leads to, through any symlinks. */
  fileAt(path: string): Entry | undefined {
    const listed = this.entryAt(path);
    const entry = listed?.kind === "file" || !this.symlinks.length ? listed : this.entryAt(this.resolve(path).path);
    return entry?.kind === "file" ? entry : undefined;
  }

  /** Undefined where it is too large. */
  read(entry: Entry): string | undefined {
    return this.source.read(entry);
  }

  /** Undefined where the file is missing or too large. */
  text(path: string): string | undefined {
    const entry = this.fileAt(path);
    return entry && this.read(entry);
  }

  /** Walks a path as the operating system would: `..` after a symlink goes up from its target. */
  resolve(path: string): Resolution {
    const links: string[] = [];
    const listed = this.entryAt(path);
    if (listed?.kind === "file") return { kind: "file", path: listed.path, links };
    const pending = path.split("/").reverse();
    let current = ".";
    for (let segment = pending.pop(); segment !== undefined; segment = pending.pop()) {
      if (segment === "" || segment === ".") continue;
      if (segment === ".." && current === ".") return { kind: "outside", path: "..", links };
      const next = segment === ".." ? parentOf(current) : childOf(current, segment);
      const entry = this.list(current).get(segment);
      if (entry?.kind !== "symlink") {
        current = next;
        continue;
      }
      if (links.push(next) > MAX_LINKS) return { kind: "missing", path: next, links };
      const target = this.read(entry) ?? "";
      if (/^([/\\]|[a-z]:)/i.test(target)) return { kind: "outside", path: "..", links };
      pending.push(...target.split("/").reverse());
    }
    const isFile = this.entryAt(current)?.kind === "file";
    return { kind: isFile ? "file" : this.children.has(current) ? "directory" : "missing", path: current, links };
  }

  /**
   * Another commit of the same repository, from the entries that differ (undefined for one that it lacks). The
   * listings of all other directories are shared. Neither tree may have submodules.
   */
  async withEntries(changes: ReadonlyMap<string, Entry | undefined>): Promise<Tree> {
    const touched = new Set(Array.from(changes.keys(), parentOf));
    const kept = [...touched]
      .flatMap((directory) => [...this.list(directory).values()])
      .filter(({ path }) => !changes.has(path));
    const tree = new Tree({
      ...this.source,
      entries: [...kept, ...changes.values()].filter((entry) => entry !== undefined),
    });
    await this.source.prefetch(tree.symlinks);
    this.children.forEach((listing, directory) => {
      if (touched.has(directory) || !listing.size) return;
      tree.directory(directory);
      tree.children.set(directory, listing);
    });
    for (const link of this.symlinks) if (!touched.has(parentOf(link.path))) tree.symlinks.push(link);
    return tree;
  }

  /** The same tree with some files' contents replaced or added. */
  async withFiles(files: ReadonlyMap<string, string>): Promise<Tree> {
    const kept = [...this.entries()].filter(({ path }) => !files.has(path));
    return Tree.open({
      entries: [...kept, ...Array.from(files.keys(), (path): Entry => ({ path, kind: "file" }))],
      prefetch: (entries) => this.source.prefetch(entries.filter(({ path }) => !files.has(path))),
      read: (entry) => files.get(entry.path) ?? this.source.read(entry),
    });
  }

  private directory(path: string): Map<string, Entry> {
    for (let above = path; !this.children.has(above); above = parentOf(above)) this.children.set(above, new Map());
    return this.children.get(path) ?? new Map<string, Entry>();
  }
}
