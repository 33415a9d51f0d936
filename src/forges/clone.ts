import pLimit from "p-limit";
import { messageOf } from "../common/errors.js";
import type { Environment } from "../net/environment.js";
import { BlobStore } from "../tree/blobs.js";
import { commitSource } from "../tree/commit.js";
import { askGit, git, GitSilence } from "../tree/git.js";
import type { FileSource } from "../tree/source.js";
import { patienceMs, retrying } from "./patience.js";

/** Progress reports tell a slow fetch from a dead one. Git makes them only for objects that it keeps as a pack. */
const FETCH = [
  "-c",
  "fetch.unpackLimit=1",
  "fetch",
  "--progress",
  "--no-tags",
  "--no-recurse-submodules",
  "--no-auto-gc",
];
const TRANSIENT = /returned error: 5|RPC failed|early EOF|reset by peer|empty reply|resolve host/i;

/** The clone that a CI job starts with. Commits are fetched into it; its work tree and branches are not touched. */
export class Clone extends BlobStore {
  declare readonly env: Environment;
  /** In a partial clone, the blobs that are listed but not here. */
  private readonly promised = new Set<string>();
  private readonly inTurn = pLimit(1);
  /** Asking a silent server again would only add another wait. */
  private silence?: GitSilence;

  private constructor(
    directory: string,
    env: Environment,
    private readonly patienceMs: number,
    readonly head: string,
    /** The address of the remote `origin`. */
    readonly origin: string,
    public isShallow: boolean,
    private readonly isPartial: boolean,
  ) {
    super(directory, env);
  }

  static async open(directory: string, jobEnv: Environment): Promise<Clone> {
    const env = cloneEnv(directory, jobEnv);
    const [state, remote = ""] = await Promise.all([
      git(directory, ["rev-parse", "--is-shallow-repository", "--verify", "HEAD"], { env }),
      askGit(directory, ["config", "--get-regexp", "^remote\\.origin\\.(url|promisor)$"], { env }),
    ]);
    const [shallow, head = ""] = state.toString().split("\n");
    const origin = /^remote\.origin\.url (.*)/m.exec(remote)?.[1] ?? "";
    const isPartial = /^remote\.origin\.promisor true$/m.test(remote);
    return new Clone(directory, env, patienceMs(jobEnv), head, origin, shallow === "true", isPartial);
  }

  /** A setting for our own git processes alone. It reaches neither a file nor a command line. */
  configure(key: string, value: string): void {
    addSetting(this.env, key, value);
  }

  /** Makes sure that these commits are here, with one fetch at most. */
  async obtain(shas: string[], remote = "origin"): Promise<void> {
    if (shas.every((sha) => sha === this.head)) return;
    // `--missing` keeps a partial clone from fetching each one, with all its history, just to say that it exists.
    const present = await this.run(["rev-list", "--no-walk", "--ignore-missing", "--missing=allow-any", ...shas, "--"]);
    const absent = shas.filter((sha) => !present.includes(sha));
    if (!absent.length) return;
    // A depth would make a complete clone shallow, and break later steps that need its history.
    await this.fetch([...(this.isShallow ? ["--depth=1"] : []), remote, ...absent]);
  }

  /** Read from the commit itself, because a shallow clone hides parents from `log` and `rev-parse`. */
  async parents(sha: string): Promise<string[]> {
    const [header = ""] = (await this.run(["cat-file", "commit", sha])).split("\n\n");
    return header.match(/(?<=^parent )\w+$/gm) ?? [];
  }

  /** Needs the whole history of both, and fetches it if the clone is shallow. */
  async mergeBase(branch: string, sha: string): Promise<string> {
    await this.fetch([...(this.isShallow ? ["--unshallow"] : []), "--refmap=", "origin", `refs/heads/${branch}`, sha]);
    this.isShallow = false;
    return this.run(["merge-base", "FETCH_HEAD", sha]);
  }

  async source(sha: string): Promise<FileSource> {
    if (this.isPartial) {
      const objects = await this.run(["rev-list", "--no-walk", "--objects", "--quiet", "--missing=print", sha]);
      for (const id of objects.match(/(?<=^\?)\w+$/gm) ?? []) this.promised.add(id);
    }
    return commitSource(this, sha);
  }

  /** A sparse checkout has few blobs, and git would fetch the others one request at a time. */
  override load(ids: string[]): Promise<void> {
    return this.inTurn(async () => {
      const absent = ids.filter((id) => this.promised.has(id));
      if (absent.length) await this.fetch(["--filter=blob:none", "--stdin", "origin"], `${absent.join("\n")}\n`);
      for (const id of absent) this.promised.delete(id);
      await super.load(ids);
    });
  }

  private async fetch(args: string[], input?: string): Promise<void> {
    if (this.silence) throw this.silence;
    // Telling the server which commits are here would make it hold back their blobs.
    const command = [...(input ? ["-c", "fetch.negotiationAlgorithm=noop"] : []), ...FETCH, ...args];
    const once = (): Promise<Buffer> =>
      git(this.directory, command, { env: this.env, input, patienceMs: this.patienceMs });
    await retrying(once, (error) => TRANSIENT.test(messageOf(error))).catch((error: unknown) => {
      if (error instanceof GitSilence) this.silence = error;
      throw error;
    });
  }

  private async run(args: string[]): Promise<string> {
    return (await git(this.directory, args, { env: this.env })).toString().trim();
  }
}

/** Commits that a job is told of become arguments of git, so nothing but a full id is let through. */
export function isCommitId(text: string): boolean {
  return /^[0-9a-f]{40}(?:[0-9a-f]{24})?$/.test(text);
}

/** Our settings come after any that the job passes the same way. */
export function cloneEnv(directory: string, jobEnv: Environment): Environment {
  const env = { GIT_CONFIG_COUNT: jobEnv.GIT_CONFIG_COUNT };
  // In a container the clone belongs to another user.
  addSetting(env, "safe.directory", directory);
  // These end the transport helper that an abandoned fetch leaves behind.
  addSetting(env, "http.lowSpeedLimit", "1");
  addSetting(env, "http.lowSpeedTime", String(Math.ceil(patienceMs(jobEnv) / 1000) * 2));
  return env;
}

function addSetting(env: Environment, key: string, value: string): void {
  const count = Number(env.GIT_CONFIG_COUNT) || 0;
  env[`GIT_CONFIG_KEY_${count}`] = key;
  env[`GIT_CONFIG_VALUE_${count}`] = value;
  env.GIT_CONFIG_COUNT = String(count + 1);
}
