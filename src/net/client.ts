import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { cached } from "../common/collections.js";
import type { DiskCache } from "./cache.js";
import { displayUrl, offlineFailure, RequestFailure, RETRY_LATER, timedOut } from "./failure.js";
import type { HttpRequest, Reply, Transport } from "./transport.js";

export type { HttpRequest } from "./transport.js";

const CONCURRENCY = 12;
const MAX_DOCUMENT_BYTES = 16 * 2 ** 20;
const MAX_AGE_MS = 15 * 60_000;
/** Before each further try, where the server names no pause of its own. */
const RETRY_PAUSES_MS = [100, 600];
/** A verdict does not wait longer than this for a rate limit to lift. */
const LONGEST_PAUSE_MS = 5000;

export interface HttpOptions {
  /** For one document, or for the next piece of a download. */
  timeoutMs: number;
  deadline: AbortSignal;
  cache?: DiskCache;
  offline?: boolean;
}

export interface DocumentRequest<T> extends HttpRequest {
  /** Throws if the text is not what was asked for. `url` is the address after redirects. */
  parse: (text: string, url: URL) => T;
  /** A header that, where the reply has it, is the document in place of the body. */
  header?: string;
  /** How long a reply on disk is used without asking again. */
  maxAgeMs?: number;
  /** False for a reply on disk that is visibly out of date, such as a list that lacks the version in question. */
  isCurrent?: (document: T) => boolean;
}

interface StoredReply {
  /** After redirects. */
  url: string;
  text: string;
  etag?: string;
  storedAt: number;
}

/** GET requests, retried through a passing fault. Every failure is a `RequestFailure`. */
export class HttpClient {
  private readonly limit = pLimit(CONCURRENCY);
  private readonly stored = new Map<string, Promise<StoredReply | undefined>>();
  private readonly fetched = new Map<string, Promise<StoredReply>>();
  private readonly saved = new Map<string, Promise<void> | undefined>();
  /** Origins that let a request time out. Asking them again would add a whole time-out for each question. */
  private readonly silent = new Set<string>();
  private transport?: Promise<Transport>;

  constructor(private readonly options: HttpOptions) {}

  /** A text document. However often it is asked for, it is fetched once. Offline, a stored one of any age will do. */
  async get<T>(request: DocumentRequest<T>): Promise<T> {
    const { href } = request.url;
    // What a token unlocked stays off the disk: CI caches are shared with jobs that lack the token.
    const cache = request.token ? undefined : this.options.cache;
    const stored = cache && (await cached(this.stored, href, () => cache.read<StoredReply>("http", href)));
    const known = stored && tryParse(request, stored);
    if (known) {
      const age = Date.now() - stored.storedAt;
      const isFresh = this.options.offline || (age >= 0 && age < (request.maxAgeMs ?? MAX_AGE_MS));
      if (isFresh && (request.isCurrent?.(known.document) ?? true)) return known.document;
    }

    const key = `${Boolean(request.token)} ${href}`;
    const reply = await cached(this.fetched, key, () => this.fetchText(request, known && stored));
    const parsed = tryParse(request, reply);
    if (!parsed) {
      const message = `${displayUrl(request.url)} gave a reply that could not be understood.`;
      throw new RequestFailure("malformed", message, RETRY_LATER);
    }
    await cached(this.saved, key, () => cache?.write("http", href, reply));
    return parsed.document;
  }

  /** Streams a file, which is neither remembered nor kept on disk. After a passing fault, `consume` starts again. */
  download<T>(request: HttpRequest, maxBytes: number, consume: (body: Reply["body"]) => Promise<T>): Promise<T> {
    return this.send({ ...request, maxBytes, isLong: true }, ({ body }) => consume(body));
  }

  async close(): Promise<void> {
    await (await this.transport)?.close();
  }

  private fetchText<T>(request: DocumentRequest<T>, stored?: StoredReply): Promise<StoredReply> {
    return this.send({ ...request, maxBytes: MAX_DOCUMENT_BYTES, etag: stored?.etag }, async (reply) => {
      const body = new TextDecoder().decode(await bytesOf(reply.body));
      const text = reply.isUnchanged ? (stored?.text ?? "") : (request.header && reply.header(request.header)) || body;
      return { url: reply.url.href, text, etag: reply.header("etag") ?? stored?.etag, storedAt: Date.now() };
    });
  }

  private async send<T>(request: Parameters<Transport["get"]>[0], read: (reply: Reply) => Promise<T>): Promise<T> {
    const { offline, deadline, timeoutMs } = this.options;
    const { url } = request;
    if (offline) throw offlineFailure();
    this.transport ??= import("./transport.js").then(({ Transport }) => new Transport(deadline, timeoutMs));
    const transport = await this.transport;
    const once = (): Promise<T> =>
      this.silent.has(url.origin) ? Promise.reject(timedOut(url.host, timeoutMs)) : transport.get(request, read);
    for (let tries = 0; ; tries++) {
      try {
        return await this.limit(once);
      } catch (error) {
        if (!(error instanceof RequestFailure)) throw error;
        if (error.kind === "timeout") this.silent.add(url.origin);
        const usual = RETRY_PAUSES_MS[tries];
        const pause = usual === undefined || !error.mayPass ? Infinity : (error.retryAfterMs ?? usual);
        if (pause > LONGEST_PAUSE_MS || deadline.aborted) throw error;
        await sleep(pause);
      }
    }
  }
}

export async function bytesOf(body: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of body) chunks.push(chunk);
  return Buffer.concat(chunks);
}

function tryParse<T>(request: DocumentRequest<T>, reply: StoredReply): { document: T } | undefined {
  try {
    return { document: request.parse(reply.text, new URL(reply.url)) };
  } catch {
    return undefined;
  }
}
