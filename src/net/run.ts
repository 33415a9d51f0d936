import { setMaxListeners } from "node:events";
import type { Options } from "../common/options.js";
import { inert } from "../common/wording.js";
import { DiskCache } from "./cache.js";
import { checkOptions } from "./checked-options.js";
import { HttpClient } from "./client.js";
import { cacheDirectory, type Environment, requestTimeoutMs } from "./environment.js";
import { AllowedHosts } from "./hosts.js";

/** A command may use the network for this many times as long as one request may take. */
const DEADLINE_FACTOR = 40;

/** One command's options, and all that it shares in reaching outside the repository. */
export class Run {
  readonly options: Options;
  readonly now: Date;
  readonly hosts: AllowedHosts;
  readonly cache: DiskCache;
  readonly http: HttpClient;
  /** How long a host may take to answer. */
  readonly timeoutMs: number;
  /** Ends every request, download and child process: when time is up, or when the command is done. */
  readonly deadline: AbortSignal;
  private readonly stop = new AbortController();
  private readonly timer: NodeJS.Timeout;

  constructor(
    options: Options,
    readonly env: Environment = process.env,
  ) {
    this.options = checkOptions(options);
    this.now = options.now ?? new Date();
    this.hosts = new AllowedHosts(options.registryHosts ?? [], env);
    this.cache = new DiskCache(cacheDirectory(env));
    this.timeoutMs = requestTimeoutMs(env);
    this.deadline = this.stop.signal;
    setMaxListeners(0, this.deadline);
    this.timer = setTimeout(() => this.stop.abort(), this.timeoutMs * DEADLINE_FACTOR).unref();
    this.http = new HttpClient({
      timeoutMs: this.timeoutMs,
      deadline: this.deadline,
      cache: this.cache,
      offline: options.offline,
    });
  }

  progress(message: string): void {
    this.options.onProgress?.(inert(message));
  }

  async close(): Promise<void> {
    clearTimeout(this.timer);
    await this.http.close();
    this.stop.abort();
  }
}

export async function withRun<T>(options: Options, work: (run: Run) => Promise<T>, env?: Environment): Promise<T> {
  const run = new Run(options, env);
  try {
    return await work(run);
  } finally {
    await run.close();
  }
}
