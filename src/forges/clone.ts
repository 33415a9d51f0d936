import { existsSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { messageOf } from "../../common/errors.js";
import { BlobStore } from "../../tree/blobs.js";
import { commitSource } from "../../tree/commit.js";
import { git } from "../../tree/git.js";
import type { FileSource } from "../../tree/source.js";
import { RETRY_PAUSES_MS } from "./api.js";
import type { Context } from "./context.js";
import type { Runner } from "./runner.js";

const FETCH = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc"];
const TRANSIENT = /returned error: 5|RPC failed|early EOF|timed out|too slow|reset by peer|empty reply|resolve host/i;

/** The clone that `actions/checkout` left. Commits are fetched into it; its work tree and branches are not touched. */
export class Checkout extends BlobStore {
  /** In a partial clone, the blobs that are listed but not here. */
  private readonly promised = new Set<string>();
  private readonly inTurn = pLimit(1);

  private constructor(
    directory: string,
    env: NodeJS.ProcessEnv,
    readonly head: string,
    public isShallow: boolean,
    private readonly partial: boolean,
  ) {
    super(directory, env);
  }

  /** Undefined unless the workspace holds a clone of the repository that the event is about. */
  static async open(context: Context, token: string, runner: Runner): Promise<Checkout | undefined> {
    const { workspace, serverUrl, repo, sha } = context;
    if (!existsSync(path.join(workspace, ".git"))) return undefined;
    // In a container job the clone belongs to another user. The low-speed limits end a stalled fetch.
    const config = { "safe.directory": workspace, "http.lowSpeedLimit": "1", "http.lowSpeedTime": "120" };
    const ask = (...args: string[]): Promise<string> =>
      git(workspace, args, { env: configEnv(runner.env, config) }).then(
        (output) => output.toString().trim(),
        () => "",
      );
    const [state, remote, headers] = await Promise.all([
      ask("rev-parse", "--is-shallow-repository", "--verify", "HEAD"),
      ask("config", "--get-regexp", "^remote\\.origin\\.(url|promisor)$"),
      ask("config", "--get-urlmatch", "http.extraheader", context.repositoryUrl),
    ]);
    const [shallow, head] = state.split("\n");
    const name = (/^remote\.origin\.url (.*)/m.exec(remote)?.[1] ?? "")
      .replace(/(\.git)?\/?$/, "")
      .split(/[/:]/)
      .slice(-2)
      .join("/");
    if (!head || (head !== sha && name.toLowerCase() !== `${repo.owner}/${repo.repo}`.toLowerCase())) return undefined;

    // GitHub refuses a request with two Authorization headers, so stored credentials are used as they are.
    const credentials: Record<string, string> = {};
    if (token && !/^authorization:/i.test(headers)) {
      const basic = Buffer.from(`x-access-token:${token}`).toString("base64");
      runner.mask(basic);
      credentials[`http.${new URL(serverUrl).origin}/.extraheader`] = `AUTHORIZATION: basic ${basic}`;
    }
    const env = configEnv(runner.env, { ...config, ...credentials });
    return new Checkout(workspace, env, head, shallow === "true", /\.promisor true$/m.test(remote));
  }

  /** Makes sure that these commits are here, with one fetch at most. */
  async obtain(shas: string[]): Promise<void> {
    if (shas.every((sha) => sha === this.head)) return;
    // `--missing` keeps a partial clone from fetching each one, with all its history, just to say that it exists.
    const present = await this.run(["rev-list", "--no-walk", "--ignore-missing", "--missing=allow-any", ...shas, "--"]);
    const absent = shas.filter((sha) => !present.includes(sha));
    if (!absent.length) return;
    // A depth would make a complete clone shallow, and break later steps that need its history.
    await this.fetch([...(this.isShallow ? ["--depth=1"] : []), "origin", ...absent]);
  }

  /** Read from the commit itself, because a shallow clone hides parents from `log` and `rev-parse`. */
  async parents(sha: string): Promise<string[]> {
    const [header = ""] = (await this.run(["cat-file", "commit", sha])).split("\n\n");
    return header.match(/(?<=^parent )\w+$/gm) ?? [];
  }

  /** Needs the whole history of both, and fetches it if the clone is shallow. */
  async mergeBase(branch: string, sha: string): Promise<string> {
    const depth = this.isShallow ? ["--unshallow"] : [];
    await this.fetch([...depth, "--refmap=", "origin", `refs/heads/${branch}`, sha]);
    this.isShallow = false;
    return this.run(["merge-base", "FETCH_HEAD", sha]);
  }

  async source(sha: string): Promise<FileSource> {
    if (this.partial) {
      const objects = await this.run(["rev-list", "--no-walk", "--objects", "--quiet", "--missing=print", sha]);
      for (const id of objects.match(/(?<=^\?)\w+$/gm) ?? []) this.promised.add(id);
    }
    return commitSource(this, sha);
  }

  /** A sparse checkout has few blobs, and git would fetch the others one request at a time. */
  override load(ids: string[]): Promise<void> {
    return this.inTurn(async () => {
      const absent = ids.filter((id) => this.promised.delete(id));
      if (absent.length) await this.fetch(["--filter=blob:none", "--stdin", "origin"], `${absent.join("\n")}\n`);
      await super.load(ids);
    });
  }

  private async fetch(args: string[], input?: string): Promise<string> {
    // Telling the server which commits are here would make it hold back their blobs.
    const command = [...(input ? ["-c", "fetch.negotiationAlgorithm=noop"] : []), ...FETCH, ...args];
    for (const pause of RETRY_PAUSES_MS) {
      try {
        return await this.run(command, input);
      } catch (error) {
        if (!TRANSIENT.test(messageOf(error))) throw error;
        await sleep(pause);
      }
    }
    return this.run(command, input);
  }

  private async run(args: string[], input?: string): Promise<string> {
    return (await git(this.directory, args, { env: this.env, input })).toString().trim();
  }
}

/** Passes settings to our own git processes alone, after any that the job passes the same way. */
function configEnv(inherited: NodeJS.ProcessEnv, config: Record<string, string>): NodeJS.ProcessEnv {
  let count = Number(inherited.GIT_CONFIG_COUNT) || 0;
  const env: NodeJS.ProcessEnv = {};
  for (const [key, value] of Object.entries(config)) {
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  return { ...env, GIT_CONFIG_COUNT: String(count) };
}
