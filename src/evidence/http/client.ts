import { setMaxListeners } from "node:events";
import path from "node:path";
import pLimit from "p-limit";
import { cached } from "../../common/collections.js";
import { ReplyCache, type StoredReply } from "./cache.js";
import { cacheDirectory, deadlineMs, type Environment } from "./environment.js";
import { displayUrl, RequestFailure, RETRY_LATER } from "./failure.js";
import type { Reply, Request, Transport } from "./transport.js";

export type { Request } from "./transport.js";

const CONCURRENCY = 12;
const MAX_BYTES = 16 * 2 ** 20;
const MAX_AGE_MS = 15 * 60_000;

export interface HttpOptions {
  /** For all requests together, counted from the first. */
  deadlineMs: number;
  /** What to tell a user whose deadline passed. */
  timeoutRemedy?: string;
  /** For each reply. */
  maxBytes?: number;
  /** Left out: nothing is kept on disk. */
  cacheDirectory?: string;
}

export interface DocumentRequest<T> extends Request {
  /** Throws if the text is not what was asked for. `url` is the address after redirects. */
  parse: (text: string, url: URL) => T;
  /** How long a reply on disk is used without asking again. */
  maxAgeMs?: number;
  /** False for a reply on disk that is visibly out of date, such as a list that lacks the version in question. */
  isCurrent?: (document: T) => boolean;
}

/** The options for registry and changelog requests. */
export function httpOptions(env: Environment = process.env): HttpOptions {
  return {
    deadlineMs: deadlineMs(env),
    timeoutRemedy: "Run the check again, or raise `TFLOCKGUARD_DEADLINE_SECONDS`.",
    cacheDirectory: path.join(cacheDirectory(env), "http"),
  };
}

/** GET requests under one deadline. Every failure is a `RequestFailure`. Call `close` when done. */
export class HttpClient {
  private readonly limit = pLimit(CONCURRENCY);
  private readonly stop = new AbortController();
  private readonly cache?: ReplyCache;
  private readonly stored = new Map<string, Promise<StoredReply | undefined>>();
  private readonly fetched = new Map<string, Promise<StoredReply>>();
  private readonly saved = new Map<string, Promise<void> | undefined>();
  private transport?: Promise<Transport>;
  private timer?: NodeJS.Timeout;

  constructor(private readonly options: HttpOptions) {
    if (options.cacheDirectory) this.cache = new ReplyCache(options.cacheDirectory);
    setMaxListeners(0, this.stop.signal);
  }

  /** A text document. However often it is asked for, it is fetched once. */
  async get<T>(request: DocumentRequest<T>): Promise<T> {
    const key = request.url.href;
    // What a token unlocked stays off the disk: CI caches are shared with jobs that lack the token.
    const cache = request.token ? undefined : this.cache;
    const stored = cache && (await cached(this.stored, key, () => cache.read(key)));
    const known = stored && tryParse(request, stored);
    if (known) {
      const age = Date.now() - stored.storedAt;
      const isFresh = age >= 0 && age < (request.maxAgeMs ?? MAX_AGE_MS);
      if (isFresh && (request.isCurrent?.(known.document) ?? true)) return known.document;
    }

    const reply = await cached(this.fetched, key, () => this.fetchText(request, known && stored));
    const parsed = tryParse(request, reply);
    if (!parsed) {
      const message = `${displayUrl(request.url)} gave a reply that could not be understood.`;
      throw new RequestFailure("malformed", message, RETRY_LATER);
    }
    await cached(this.saved, key, () => cache?.write(key, reply));
    return parsed.document;
  }

  /** A binary file, which is neither remembered nor kept on disk. */
  async download(request: Request): Promise<Buffer> {
    // Only a request with an ETag can be answered "not modified".
    return (await this.send(request)).body as Buffer;
  }

  async close(): Promise<void> {
    clearTimeout(this.timer);
    await (await this.transport)?.close();
    this.stop.abort();
  }

  private async fetchText(request: Request, stored?: StoredReply): Promise<StoredReply> {
    const { url, body, etag } = await this.send(request, stored?.etag);
    const text = body === "not-modified" ? (stored?.text ?? "") : new TextDecoder().decode(body);
    return { url: url.href, text, etag, storedAt: Date.now() };
  }

  private async send(request: Request, etag?: string): Promise<Reply> {
    const transport = await (this.transport ??= this.start());
    const once = (): Promise<Reply> =>
      transport.get(request, this.options.maxBytes ?? MAX_BYTES, etag).catch((error: unknown) => {
        throw this.failureOf(error, request.url);
      });
    return this.limit(() =>
      once().catch((failure: RequestFailure) => {
        // A dropped connection or a 5xx is often one bad server behind a balancer.
        if (failure.kind === "network" || failure.kind === "status") return once();
        throw failure;
      }),
    );
  }

  private async start(): Promise<Transport> {
    const { Transport } = await import("./transport.js");
    this.timer = setTimeout(() => this.stop.abort(), this.options.deadlineMs).unref();
    return new Transport(this.stop.signal);
  }

  private failureOf(error: unknown, url: URL): RequestFailure {
    if (error instanceof RequestFailure) return error;
    if (this.stop.signal.aborted) {
      const message = `${displayUrl(url)} had not answered when the ${this.options.deadlineMs / 1000} s deadline passed.`;
      return new RequestFailure("timeout", message, this.options.timeoutRemedy ?? RETRY_LATER);
    }
    // The code alone: undici's messages can quote a header or a proxy's password.
    const { code } = ((error as Error).cause ?? error) as { code?: unknown };
    return new RequestFailure(
      "network",
      `\`${url.host}\` could not be reached${typeof code === "string" ? ` (${code})` : ""}.`,
      "Check the network and `HTTPS_PROXY`, or run offline.",
    );
  }
}

function tryParse<T>(request: DocumentRequest<T>, reply: StoredReply): { document: T } | undefined {
  try {
    return { document: request.parse(reply.text, new URL(reply.url)) };
  } catch {
    return undefined;
  }
}
