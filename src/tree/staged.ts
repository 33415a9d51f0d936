import type { BlobStore } from "./blobs.js";
import { changesIn, listCommit, RAW_DIFFERENCE, treeAndVariant } from "./commit.js";
import { git } from "./git.js";
import { headOf } from "./refs.js";
import type { Tree } from "./tree.js";

/** What `git commit` would commit, and HEAD. In a hook, GIT_INDEX_FILE names the index that is about to be used. */
export async function stagedTrees(store: BlobStore): Promise<[head: Tree, base: Tree]> {
  const top = store.directory;
  const base =
    (await headOf(top)) ??
    // Before the first commit: the empty tree, whose id depends on the repository's hash function.
    (await git(top, ["hash-object", "-t", "tree", "--stdin"], { input: "" })).toString().trim();
  // `git add --intent-to-add` lists a file as empty, and a commit leaves it out.
  const args = ["diff-index", "--cached", "--ita-invisible-in-index", ...RAW_DIFFERENCE, base, "--"];
  const [entries, difference] = await Promise.all([listCommit(store, base), git(top, args)]);
  const [committed, staged] = await treeAndVariant(store, entries, changesIn(difference));
  return [staged, committed];
}
