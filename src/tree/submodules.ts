import type { Entry, FileSource } from "./source.js";

/** A git hook sets these for the outer repository, and they would send git there from inside a submodule. */
export const SUBMODULE_ENV = { GIT_DIR: undefined, GIT_INDEX_FILE: undefined, GIT_WORK_TREE: undefined };

/** Adds the files of each submodule that `open` can read. */
export async function withSubmodules(
  outer: FileSource,
  open: (submodule: Entry) => Promise<FileSource | undefined>,
): Promise<FileSource> {
  const mounted = new Map<Entry, { source: FileSource; entry: Entry }>();
  const sources: FileSource[] = [];
  for (const submodule of outer.entries.filter(({ kind }) => kind === "submodule")) {
    const source = await open(submodule);
    if (!source) continue;
    sources.push(source);
    for (const entry of source.entries) {
      mounted.set({ ...entry, path: `${submodule.path}/${entry.path}` }, { source, entry });
    }
  }
  if (!mounted.size) return outer;
  const origin = (entry: Entry): { source: FileSource; entry: Entry } => mounted.get(entry) ?? { source: outer, entry };
  return {
    entries: [...outer.entries, ...mounted.keys()],
    async prefetch(entries) {
      const wanted = entries.map(origin);
      for (const source of [outer, ...sources]) {
        await source.prefetch(wanted.filter((item) => item.source === source).map(({ entry }) => entry));
      }
    },
    read: (entry) => origin(entry).source.read(origin(entry).entry),
  };
}
