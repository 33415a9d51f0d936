import { cached } from "../../common/collections.js";
import { UserError } from "../../common/errors.js";
import { type Entry, type FileSource, kindOfMode } from "../../tree/source.js";
import { ApiBlobs } from "./api-blobs.js";
import { type Api, explainFailure } from "./api.js";

type Listed = Entry & { id: string; size: number };

/** Commits read through GitHub's API, as data. Not as an archive: a pull request's `export-ignore` can hide files. */
export class ApiTrees {
  private readonly listings = new Map<string, Promise<Listed[]>>();
  private readonly blobs: ApiBlobs;

  constructor(private readonly api: Api) {
    this.blobs = new ApiBlobs(api);
  }

  async source(sha: string): Promise<FileSource> {
    const entries = await this.list(sha).catch(cannotRead(sha));
    const sizes = new Map(entries.map(({ id, size }) => [id, size]));
    return {
      entries,
      prefetch: (wanted) =>
        this.blobs.load(wanted.map(({ id = "" }) => ({ id, size: sizes.get(id) ?? 0 }))).catch(cannotRead(sha)),
      read: ({ id = "" }) => this.blobs.text(id),
    };
  }

  async parents(sha: string): Promise<string[]> {
    const octokit = await this.api.client();
    const { data } = await octokit.rest.git.getCommit({ ...this.api.repo, commit_sha: sha });
    return data.parents.map((parent) => parent.sha);
  }

  async mergeBase(branch: string, sha: string): Promise<string> {
    const octokit = await this.api.client();
    const query = { basehead: `${branch}...${sha}`, per_page: 1 };
    const { data } = await octokit.rest.repos.compareCommitsWithBasehead({ ...this.api.repo, ...query });
    return data.merge_base_commit.sha;
  }

  /** Cached by id, so the parts of a large tree that base and head share are listed once. */
  private list(id: string): Promise<Listed[]> {
    return cached(this.listings, id, async () => {
      const whole = await this.request(id, true);
      if (!whole.truncated) return whole.files;
      const { files, directories, truncated } = await this.request(id, false);
      if (truncated) throw new Error("a directory has too many entries to list");
      const below = await Promise.all(
        directories.map(async (directory) =>
          (await this.list(directory.id)).map((file) => ({ ...file, path: `${directory.path}/${file.path}` })),
        ),
      );
      return files.concat(below.flat());
    });
  }

  private async request(
    id: string,
    recursive: boolean,
  ): Promise<{ files: Listed[]; directories: Listed[]; truncated: boolean }> {
    const octokit = await this.api.client();
    // Any value of `recursive`, even "false", turns it on.
    const query = recursive ? { tree_sha: id, recursive: "1" } : { tree_sha: id };
    const { data } = await octokit.rest.git.getTree({ ...this.api.repo, ...query });
    const listed = (wantTrees: boolean): Listed[] =>
      data.tree
        .filter(({ type }) => (type === "tree") === wantTrees)
        .map(({ path, mode, sha, size = 0 }) => ({ path, kind: kindOfMode(mode), id: sha, size }));
    return { files: listed(false), directories: listed(true), truncated: data.truncated };
  }
}

/** Without the files there can be no verdict, so here a failing API ends the run. */
export function cannotRead(sha: string): (error: unknown) => never {
  return (error) => {
    throw new UserError(
      `Commit ${sha.slice(0, 7)} could not be read through GitHub's API. ${explainFailure(error, "contents: read")}`,
    );
  };
}
