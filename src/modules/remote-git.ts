// Talks to a module's git host. Git gets a URL that we built, and never checks anything out.
import { execFile } from "node:child_process";
import { tmpdir } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { code } from "../common/wording.js";
import { offlineFailure, RequestFailure, RETRY_LATER, timedOut } from "../net/failure.js";
import { notAllowed } from "../net/hosts.js";
import type { Run } from "../net/run.js";
import { SUBMODULE_ENV } from "../tree/submodules.js";
import { type GitAddress, packageName } from "./address.js";

/** A transfer that keeps moving may take this many times as long as a host may take to answer. */
const TRANSFER_FACTOR = 8;
const MAX_LISTING_BYTES = 64 * 2 ** 20;
const RETRY_PAUSES_MS = [200, 1000];

const STALLED = /too slow|timed out/i;
const PASSING = /error: (5\d\d|429)|HTTP (5\d\d|429)|RPC failed|early EOF|reset by peer|empty reply/i;
const DENIED = /not found|error: 40[134]|authentication|could not read (username|password|from remote)|denied/i;
const NO_SUCH_OBJECT = /not our ref|couldn't find remote ref|unadvertised object/i;

export class RemoteGit {
  /** Hosts that let a request time out, and are not asked again. */
  private readonly silent = new Set<string>();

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
      if (this.silent.has(host)) throw timedOut(host, this.run.timeoutMs);
      const { output, fault } = await this.exec(host, [...command, "--end-of-options", url, ...refs], into);
      if (fault === undefined) return output;
      const isHttps = url.startsWith("https:");
      if (STALLED.test(fault)) this.silent.add(host);
      // GitLab redirects to the name with .git, and we follow no redirect there.
      else if (isHttps && /error: 30\d/.test(fault) && !url.endsWith(".git")) url += ".git";
      else if (PASSING.test(fault) && pauses.length) await sleep(pauses.shift());
      else if (isHttps && ssh && DENIED.test(fault)) url = `ssh://${ssh.user}@${host}${ssh.port}/${path}`;
      else throw failureOf(fault, address);
    }
  }

  private exec(host: string, args: string[], into?: Destination): Promise<{ output: string; fault?: string }> {
    const { timeoutMs, deadline, env } = this.run;
    const seconds = Math.ceil(timeoutMs / 1000);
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
    const options = {
      // Outside the checkout, whose own settings hold a token that is not meant for modules.
      cwd: into?.directory ?? tmpdir(),
      env: {
        GIT_SSH_COMMAND: `ssh -o BatchMode=yes -o ConnectTimeout=${seconds}`,
        ...env,
        ...SUBMODULE_ENV,
        LC_ALL: "C",
        GIT_TERMINAL_PROMPT: "0",
        GCM_INTERACTIVE: "never",
        // Plain HTTP is reached only where the user's own `insteadOf` leads there.
        GIT_ALLOW_PROTOCOL: "https:http:ssh",
      },
      signal: into ? AbortSignal.any([deadline, into.overflow]) : deadline,
      timeout: timeoutMs * (into ? TRANSFER_FACTOR : 1),
      maxBuffer: MAX_LISTING_BYTES,
    };
    const flags = Object.entries(settings).flatMap(([name, value]) => ["-c", `${name}=${value}`]);
    return new Promise((resolve, reject) =>
      execFile("git", [...flags, ...args], options, (error, output, stderr) => {
        if (into?.overflow.aborted) reject(into.overflow.reason as Error);
        else if (error?.code === "ENOENT") reject(new RequestFailure("network", "git is not on PATH.", "Install git."));
        else resolve({ output, fault: !error ? undefined : error.killed || deadline.aborted ? "timed out" : stderr });
      }),
    );
  }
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
