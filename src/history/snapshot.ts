import { cached } from "../common/collections.js";
import { ancestry, nameOf, parentOf } from "../common/paths.js";
import type { Configuration } from "../terraform/configuration.js";
import { isConfiguration, isReadable, UNIT_FILES } from "../terraform/file-names.js";
import { FileCache } from "../terraform/files.js";
import { type Layout, Repository } from "../terraform/repository.js";
import { BlobStore } from "../tree/blobs.js";
import type { Entry } from "../tree/source.js";
import { Tree } from "../tree/tree.js";
import type { CommitEntry } from "./commits.js";

/** A root, and the directories that it was last seen to read. */
export interface RootReader {
  path: string;
  directories: Set<string>;
}

/** The files of one commit, which can be wound back a commit at a time. */
export class Snapshot {
  private readonly directories = new Map<string, Map<string, Entry>>();
  private store: BlobStore;
  private cache = new FileCache();

  constructor(
    private readonly top: string,
    entries: Iterable<Entry>,
    private readonly layout: Layout,
  ) {
    this.store = new BlobStore(top);
    this.undo(Array.from(entries, (entry) => ({ path: entry.path, before: entry })));
  }

  undo(changes: CommitEntry[]): void {
    for (const { path, before } of changes) {
      const files = cached(this.directories, parentOf(path), () => new Map<string, Entry>());
      if (before && matters(before)) files.set(path, before);
      else files.delete(path);
    }
  }

  filesIn(directory: string): Entry[] {
    return [...(this.directories.get(directory)?.values() ?? [])];
  }

  hasConfiguration(directory: string): boolean {
    return this.filesIn(directory).some(
      ({ path }) => isConfiguration(nameOf(path)) || UNIT_FILES.includes(nameOf(path)),
    );
  }

  /** Forgets what was read so far, and reads through one git process what these changes will most likely ask for. */
  async prepare(readers: RootReader[], changes: CommitEntry[]): Promise<void> {
    const directories = new Set(readers.flatMap((reader) => [...reader.directories]));
    const earlier = changes.flatMap(({ path, before }) => (before && directories.has(parentOf(path)) ? before : []));
    const entries = [...[...directories].flatMap((directory) => this.filesIn(directory)), ...earlier.filter(matters)];
    this.cache = new FileCache();
    this.store = new BlobStore(this.top);
    await this.store.load(entries.flatMap(({ id, kind }) => (id && kind !== "submodule" ? id : [])));
  }

  /**
   * Reads roots from a tree of only the directories that they need, so that a commit costs what it touches and not
   * what the repository holds. Where they turn out to need more, they are read again.
   */
  async read(readers: RootReader[]): Promise<Configuration[]> {
    const directories = new Set(readers.flatMap((reader) => [...ancestry(reader.path), ...reader.directories]));
    for (;;) {
      const tree = await Tree.open({
        entries: [...directories].flatMap((directory) => this.filesIn(directory)),
        prefetch: (wanted) => this.store.load(wanted.map(({ id = "" }) => id)),
        read: ({ id = "", path }) => this.store.text(id, path),
      });
      const repository = await Repository.open(tree, this.layout, undefined, this.cache);
      const configurations = readers.map(({ path }) => repository.configurationAt(path));
      const missing = configurations
        .flatMap((configuration) => [...directoriesOf(configuration)])
        .filter((directory) => !directories.has(directory) && this.directories.get(directory)?.size);
      if (!missing.length) return configurations;
      for (const directory of missing) directories.add(directory);
    }
  }
}

/** Those above its inputs too, which may hold a symlink, a version file or a `.gitignore`. */
export function directoriesOf({ trail }: Configuration): Set<string> {
  const direct = new Set(Array.from(trail.inputs, parentOf));
  return new Set([...direct].flatMap(ancestry));
}

function matters({ kind, path }: Entry): boolean {
  return kind !== "file" || isReadable(nameOf(path));
}
