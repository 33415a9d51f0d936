// Talks to a module's git host. Git gets a URL that we built, and never checks anything out.
import { execFile, type ExecFileException } from "node:child_process";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { code } from "../common/wording.js";
import { offlineFailure, RequestFailure, RETRY_LATER, timedOut } from "../net/failure.js";
import { notAllowed } from "../net/hosts.js";
import type { Run } from "../net/run.js";
import { SUBMODULE_ENV } from "../tree/submodules.js";
import { type GitAddress, packageName } from "./address.js";
import { tooLarge } from "./contents.js";

/** A transfer that keeps moving may take this many times as long as a host may take to answer. */
const TRANSFER_FACTOR = 8;
const MAX_LISTING_BYTES = 32 * 2 ** 20;
const RETRY_PAUSES_MS = [200, 1000];

const STALLED = /too slow|timed out/i;
const PASSING = /error: (5\d\d|429)|HTTP (5\d\d|429)|RPC failed|early EOF|reset by peer|empty reply/i;
const DENIED = /not found|error: 40[134]|authentication|could not read (username|password|from remote)|denied/i;
const NO_SUCH_OBJECT = /not our ref|couldn't find remote ref|unadvertised object/i;

export class RemoteGit {
  /** Each as `SCHEME:HOST`, where a request timed out. They are not asked again. */
  private readonly silent = new Set<string>();
  private hasOwnSsh?: Promise<boolean>;

  constructor(private readonly run: Run) {}

  checkAllowed({ host }: GitAddress): void {
    if (host !== "github.com" && !this.run.hosts.allows(host)) throw notAllowed(host);
    if (this.run.options.offline) throw offlineFailure();
  }

  /** Runs `git COMMAND -- URL REFS`, with the credentials that git already has for that host. */
  async call(address: GitAddress, command: string[], refs: string[], into?: Destination): Promise<string> {
    const { host, path, ssh } = address;
    this.checkAllowed(address);
    let url = `https://${host}/${path}`;
    for (const pauses = [...RETRY_PAUSES_MS]; ;) {
      const isHttps = url.startsWith("https:");
      const door = `${isHttps ? "https" : "ssh"}:${host}`;
      const { output, fault } = this.silent.has(door)
        ? { output: "", fault: "timed out" }
        : await this.request(host, [...command, "--end-of-options", url, ...refs], into);
      if (fault === undefined) return output;
      const isStalled = STALLED.test(fault);
      if (isStalled) this.silent.add(door);
      // GitLab redirects to the name with .git, and we follow no redirect there.
      if (isHttps && /error: 30\d/.test(fault) && !url.endsWith(".git")) url += ".git";
      else if (!isStalled && PASSING.test(fault) && pauses.length) await sleep(pauses.shift());
      // A public repository needs no key over HTTPS. But a host may not speak it at all.
      else if (isHttps && ssh && !NO_SUCH_OBJECT.test(fault)) url = `ssh://${ssh.user}@${host}${ssh.port}/${path}`;
      else throw isStalled ? timedOut(host, this.run.timeoutMs) : failureOf(fault, address);
    }
  }

  /** Reads what was fetched, within the same limits. Undefined where git fails. */
  async inspect(directory: string, args: string[]): Promise<string | undefined> {
    const { output, error } = await this.exec(args, { directory });
    if (error && (error.killed || this.run.deadline.aborted)) throw tooLarge("takes longer to list than a request may");
    return error ? undefined : output;
  }

  private async request(host: string, args: string[], into?: Destination): Promise<{ output: string; fault?: string }> {
    const seconds = Math.ceil(this.run.timeoutMs / 1000);
    const settings = {
      // GitHub redirects only to itself, for a repository that was renamed.
      "http.followRedirects": host === "github.com" ? "initial" : "false",
      "http.lowSpeedLimit": "1",
      "http.lowSpeedTime": seconds,
      "fetch.unpackLimit": "1",
      "core.hooksPath": "/dev/null",
      "core.fsync": "none",
      "maintenance.auto": "false",
      "gc.auto": "0",
    };
    const flags = Object.entries(settings).flatMap(([name, value]) => ["-c", `${name}=${value}`]);
    // The variable would override the command that the user has set, and with it their key.
    this.hasOwnSsh ??= this.exec(["config", "core.sshCommand"]).then(({ error }) => !error || !!this.run.env.GIT_SSH);
    const ssh = (await this.hasOwnSsh) ? undefined : `ssh -o BatchMode=yes -o ConnectTimeout=${seconds}`;
    const { output, error, stderr } = await this.exec([...flags, ...args], into, ssh);
    if (!error) return { output };
    // Git quotes the URL, and a repository's name could read as a cause.
    return {
      output,
      fault: error.killed || this.run.deadline.aborted ? "timed out" : stderr.replace(/'\w+:\/\/\S*'/g, ""),
    };
  }

  private exec(args: string[], { directory, overflow }: Partial<Destination> = {}, ssh?: string): Promise<GitEnding> {
    const { timeoutMs, deadline, env } = this.run;
    const options = {
      // Outside the checkout, whose own settings hold a token that is not meant for modules.
      cwd: directory ?? tmpdir(),
      env: {
        GIT_SSH_COMMAND: ssh,
        ...env,
        ...SUBMODULE_ENV,
        // Named, since `safe.bareRepository` may forbid finding it.
        GIT_DIR: directory,
        GIT_CEILING_DIRECTORIES: path.dirname(tmpdir()),
        LC_ALL: "C",
        GIT_TERMINAL_PROMPT: "0",
        GCM_INTERACTIVE: "never",
        // Plain HTTP is reached only where the user's own `insteadOf` leads there.
        GIT_ALLOW_PROTOCOL: "https:http:ssh",
      },
      signal: overflow ? AbortSignal.any([deadline, overflow]) : deadline,
      timeout: timeoutMs * (overflow ? TRANSFER_FACTOR : 1),
      maxBuffer: MAX_LISTING_BYTES,
    };
    return new Promise((resolve, reject) =>
      execFile("git", args, options, (error, output, stderr) => {
        if (overflow?.aborted) reject(overflow.reason as Error);
        else if (error?.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") reject(tooLarge("has over 32 MB of names"));
        else if (error?.code === "ENOENT") reject(new RequestFailure("network", "git is not on PATH.", "Install git."));
        else resolve({ output, stderr, error });
      }),
    );
  }
}

interface GitEnding {
  output: string;
  stderr: string;
  error: ExecFileException | null;
}

/** The bare repository that a fetch writes to. */
export interface Destination {
  directory: string;
  /** Aborted, with the failure to report, once it has grown too large. */
  overflow: AbortSignal;
}

/** Git's own words are never quoted: they may come from the host, or hold credentials. */
function failureOf(fault: string, address: GitAddress): RequestFailure {
  const name = code(packageName(address));
  if (NO_SUCH_OBJECT.test(fault)) return noSuchRef(address);
  if (DENIED.test(fault)) {
    const remedy = "If it is private, give git credentials for it before the check runs.";
    return new RequestFailure("unauthorized", `${name} does not exist, or git may not read it.`, remedy);
  }
  const status = /(?:error:|HTTP) (\d{3})/.exec(fault)?.[1];
  if (status?.startsWith("3"))
    return new RequestFailure("redirect", `${name} redirects elsewhere.`, "Put its present address in `source`.");
  return new RequestFailure(
    "network",
    `${name} ${status ? `answered ${status}` : "could not be reached"}.`,
    RETRY_LATER,
  );
}

export function noSuchRef({ ref = "HEAD" }: GitAddress): RequestFailure {
  return new RequestFailure("not-found", `The repository has no ${code(ref)}, so \`init\` fails.`, "Correct the ref.");
}
