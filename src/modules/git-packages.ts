// Modules in git repositories: which commit a ref means, and that commit's files, fetched once.
import { mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import pLimit from "p-limit";
import { withTemporaryDirectory } from "../common/cleanup.js";
import { cached } from "../common/collections.js";
import { UserError } from "../common/errors.js";
import { attempt, offlineFailure, RequestFailure, RETRY_LATER } from "../net/failure.js";
import type { Run } from "../net/run.js";
import { isCommitId, tagFamily, versionInRef } from "../terraform/module-source.js";
import type { Mount } from "../terraform/remote-call.js";
import { BlobStore } from "../tree/blobs.js";
import { kindOfMode } from "../tree/source.js";
import { SUBMODULE_ENV } from "../tree/submodules.js";
import type { Tree } from "../tree/tree.js";
import { type GitAddress, type ModuleAddress, packageName } from "./address.js";
import { type Contents, ContentsBuilder, MAX_PACKAGE_BYTES, tooLarge, treeOf } from "./contents.js";
import { noSuchRef, RemoteGit } from "./remote-git.js";

const CONCURRENCY = 8;
const ALL_REFS = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"];
const FETCH = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules"];

/** Commit ids by full ref name. */
type Refs = Map<string, string>;

export class GitPackages {
  private readonly remote: RemoteGit;
  private readonly limit = pLimit(CONCURRENCY);
  private readonly listings = new Map<string, Promise<Refs>>();
  private readonly trees = new Map<string, Promise<Tree>>();
  /** In seconds; 0 for a lightweight tag. */
  private readonly dates = new Map<string, Promise<number>>();

  constructor(private readonly run: Run) {
    this.remote = new RemoteGit(run);
  }

  /** `needsTag`: also find out which tag a commit has. */
  async open(address: GitAddress & ModuleAddress, needsTag: boolean): Promise<Pick<Mount, "tree" | "version" | "ref">> {
    const { ref = "HEAD", subdirectory } = address;
    if (ref.length >= 40 && isCommitId(ref)) {
      const [tree, refs] = await Promise.all([this.treeAt(address, ref), needsTag && attempt(this.refsOf(address))]);
      return {
        tree,
        ref: "commit",
        version: (refs instanceof Map && tagOf(ref, refs, subdirectory)) || ref.slice(0, 7),
      };
    }
    const refs = await this.refsOf(address);
    // Terraform checks the ref out of a clone, in which branches also go by their remote's name.
    const branch = ref.replace(/^origin\//, "");
    const names = [ref, `refs/${ref}`, `refs/tags/${ref}`, `refs/heads/${ref}`, `refs/heads/${branch}`];
    const name = names.find((full) => refs.has(full));
    if (name) {
      const kind = name.startsWith("refs/tags/") ? "tag" : "branch";
      return { tree: await this.treeAt(address, refs.get(name) ?? "", name), ref: kind, version: ref };
    }
    // A stored listing may predate the ref.
    if (!isCommitId(ref)) throw this.run.options.offline ? offlineFailure() : noSuchRef(address);
    const commit = [...refs.values()].find((id) => id.startsWith(ref)) ?? ref;
    return {
      tree: await this.treeAt(address, commit),
      ref: "commit",
      version: tagOf(commit, refs, subdirectory) ?? ref,
    };
  }

  /** Commit ids by tag. */
  async tags(address: GitAddress): Promise<Map<string, string>> {
    return new Map(tagsIn(await this.refsOf(address)));
  }

  /** When an annotated tag was made. A lightweight one has no date of its own. */
  async taggedAt(address: GitAddress, tag: string): Promise<Date | undefined> {
    const ref = `refs/tags/${tag}`;
    const commit = (await this.refsOf(address)).get(ref) ?? "";
    const key = dateKey(address, commit, ref);
    await this.treeAt(address, commit, ref);
    const seconds = await cached(
      this.dates,
      key,
      async () =>
        (await this.run.cache.read<number>("modules", key)) ??
        // The files came by another name, and so without this tag.
        (await this.limit(() => this.download(address, commit, ref))).seconds,
    );
    return seconds ? new Date(seconds * 1000) : undefined;
  }

  /** Online a ref may have moved, so the stored listing serves offline runs alone. */
  private refsOf(address: GitAddress): Promise<Refs> {
    const { cache, options } = this.run;
    const key = `${address.ref ? "refs" : "all refs"} ${nameOf(address)}`;
    return cached(this.listings, key, async () => {
      const stored = options.offline && (await cache.read<[string, string][]>("modules", key));
      if (stored) return new Map(stored);
      // Without --heads and --tags the host would list every pull request too, and with them it leaves out HEAD.
      const only = address.ref ? ["--heads", "--tags"] : [];
      const listing = await this.limit(() => this.remote.call(address, ["ls-remote", ...only], []));
      // The line of an annotated tag's commit follows the tag's own, and replaces it.
      const lines = listing.matchAll(/^(\w+)\t(HEAD|refs\/(?:heads|tags)\/.+?)(?:\^\{\})?$/gm);
      const refs = new Map(Array.from(lines, ([, id = "", name = ""]) => [name, id]));
      await cache.write("modules", key, [...refs]);
      return refs;
    });
  }

  private treeAt(address: GitAddress, commit: string, ref = commit): Promise<Tree> {
    const key = `files ${nameOf(address)} ${commit}`;
    return cached(this.trees, key, async () => {
      let contents = await this.run.cache.read<Contents>("modules", key);
      if (!contents) {
        ({ contents } = await this.limit(() => this.download(address, commit, ref)));
        await this.run.cache.write("modules", key, contents);
      }
      return treeOf(contents, this.run);
    });
  }

  private async download(
    address: GitAddress,
    commit: string,
    ref: string,
  ): Promise<{ contents: Contents; seconds: number }> {
    this.remote.checkAllowed(address);
    this.run.progress(`Fetching ${nameOf(address)} ${ref.replace(/^refs\/\w+\/|(?<=^\w{7})\w{33,}$/, "")}`);
    return withTemporaryDirectory("tflockguard-module-", async (directory) => {
      initBare(directory);
      const overflow = new AbortController();
      const watch = setInterval(() => {
        if (bytesIn(`${directory}/objects/pack`) > MAX_PACKAGE_BYTES) overflow.abort(tooLarge("is larger than 256 MB"));
      }, 250);
      const into = { directory, overflow: overflow.signal };
      // No host serves a commit by a short id, so that takes the whole history.
      const [flags, refs] = commit.length < 40 ? [[], ALL_REFS] : [["--depth=1"], [ref]];
      await this.remote.call(address, [...FETCH, ...flags], refs, into).finally(() => clearInterval(watch));
      const listing = await this.remote.inspect(directory, ["ls-tree", "-r", "-t", "-z", "--long", commit]);
      if (listing === undefined) throw noSuchRef(address);
      const contents = await readFiles(directory, listing).catch((error: unknown) => {
        throw error instanceof UserError
          ? new RequestFailure("malformed", "git could not read it.", RETRY_LATER)
          : error;
      });
      if (!ref.startsWith("refs/tags/")) return { contents, seconds: 0 };
      const tag = (await this.remote.inspect(directory, ["cat-file", "tag", "FETCH_HEAD"])) ?? "";
      const seconds = Number(/^tagger .* (\d+) [+-]\d+$/m.exec(tag)?.[1] ?? 0);
      this.dates.set(dateKey(address, commit, ref), Promise.resolve(seconds));
      await this.run.cache.write("modules", dateKey(address, commit, ref), seconds);
      return { contents, seconds };
    });
  }
}

/** All that git needs of a repository, which spares starting `git init`. */
function initBare(directory: string): void {
  for (const name of ["objects/pack", "refs"]) mkdirSync(`${directory}/${name}`, { recursive: true });
  writeFileSync(`${directory}/HEAD`, "ref: refs/heads/main\n");
  writeFileSync(`${directory}/config`, "[core]\nbare = true\n");
}

/** `listing` holds the trees too, since a few objects can nest to billions of directories. */
async function readFiles(directory: string, listing: string): Promise<Contents> {
  const builder = new ContentsBuilder();
  const wanted = Array.from(listing.matchAll(/(\d+) (?:blob|commit) (\w+) +(\S+)\t([^\0]*)\0|[^\0]*\0/g)).flatMap(
    ([, mode, id = "", size, file = ""]) => {
      const kind = mode && kindOfMode(mode);
      return kind && builder.wants(file, kind, Number(size) || 0) ? [{ file, kind, id }] : [];
    },
  );
  const store = new BlobStore(directory, { ...SUBMODULE_ENV, GIT_DIR: directory });
  await store.load(wanted.filter(({ kind }) => kind !== "submodule").map(({ id }) => id));
  for (const { file, kind, id } of wanted)
    builder.add(file, kind, kind === "submodule" ? "" : (store.text(id, file) ?? ""));
  return builder.contents;
}

function dateKey(address: GitAddress, commit: string, ref: string): string {
  return `date ${nameOf(address)} ${commit} ${ref}`;
}

function nameOf(address: GitAddress): string {
  return packageName(address).toLowerCase();
}

function tagsIn(refs: Refs): [tag: string, commit: string][] {
  return [...refs].filter(([name]) => name.startsWith("refs/tags/")).map(([name, id]) => [name.slice(10), id]);
}

/**
 * Of `v1`, `v1.2` and `v1.2.3` on one commit, the longest says most. Where some tags are named after the module's
 * directory, the others belong to other modules.
 */
function tagOf(commit: string, refs: Refs, subdirectory: string): string | undefined {
  const name = path.posix.basename(path.posix.normalize(subdirectory));
  const versioned = tagsIn(refs).filter(([tag]) => versionInRef(tag));
  const own = versioned.filter(([tag]) => `/${tagFamily(tag).replace(/^[-_/@]+|[-_/@*]+$/g, "")}`.endsWith(`/${name}`));
  const tags = (own.length ? own : versioned).flatMap(([tag, id]) => (id === commit ? tag : []));
  return tags.sort((a, b) => tagFamily(a).length - tagFamily(b).length || b.length - a.length)[0];
}

function bytesIn(directory: string): number {
  const sizeOf = (name: string): number => statSync(`${directory}/${name}`, { throwIfNoEntry: false })?.size ?? 0;
  return readdirSync(directory).reduce((sum, name) => sum + sizeOf(name), 0);
}
