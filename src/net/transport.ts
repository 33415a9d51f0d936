import { getProxyUrl } from "@actions/http-client/lib/proxy";
import { Agent, fetch, ProxyAgent, type buildConnector, type Dispatcher, type Response } from "undici";
import { cached } from "../common/collections.js";
import { packageVersion } from "../common/package.js";
import { displayUrl, failureOfStatus, RequestFailure, RETRY_LATER, timedOut } from "./failure.js";

const MAX_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

export interface HttpRequest {
  url: URL;
  /** Sent as a bearer token to the origin of `url`, and to no other. */
  token?: string;
  /** Whether a redirect may go to another origin. None may, by default. */
  mayFollow?: (url: URL) => boolean;
}

interface Exchange extends HttpRequest {
  maxBytes: number;
  etag?: string;
  /** For a write. The default is GET. */
  method?: string;
  json?: object;
  /** It may take as long as it likes, while data keeps coming. */
  isLong?: boolean;
}

export interface Reply {
  /** After redirects. */
  url: URL;
  body: AsyncIterable<Uint8Array>;
  /** The ETag that was sent still holds. */
  isUnchanged: boolean;
  header(name: string): string | undefined;
}

/** Single requests. This is the one file that loads undici, so import it only when a request is due. */
export class Transport {
  private readonly dispatchers = new Map<string | undefined, Dispatcher>();
  private readonly userAgent = `tflockguard/${packageVersion()}`;

  /** `deadline` ends requests, and also connection attempts, which would keep the process alive. */
  constructor(
    private readonly deadline: AbortSignal,
    private readonly timeoutMs: number,
  ) {}

  /** Faults of the connection become a `RequestFailure`. What `read` itself throws passes through. */
  async get<T>(request: Exchange, read: (reply: Reply) => Promise<T>): Promise<T> {
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), this.timeoutMs);
    const signal = AbortSignal.any([this.deadline, patience.signal]);
    const fail = (error: unknown): never => {
      if (error instanceof RequestFailure) throw error;
      throw signal.aborted ? timedOut(request.url.host, this.timeoutMs) : unreachable(request.url, error);
    };
    try {
      const [url, response] = await this.follow(request, signal).catch(fail);
      const body = counted(response, url, request.maxBytes, () => request.isLong && timer.refresh(), fail);
      const header = (name: string): string | undefined => response.headers.get(name) ?? undefined;
      return await read({ url, body, header, isUnchanged: response.status === 304 });
    } finally {
      clearTimeout(timer);
      patience.abort();
    }
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.dispatchers.values()].map((dispatcher) => dispatcher.destroy()));
  }

  private async follow(request: Exchange, signal: AbortSignal): Promise<[URL, Response]> {
    const { etag, method, json } = request;
    let url = request.url;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const token = url.origin === request.url.origin ? request.token : undefined;
      const response = await fetch(url, {
        method,
        body: json && JSON.stringify(json),
        redirect: "manual",
        signal,
        dispatcher: this.dispatcherFor(url),
        headers: {
          "user-agent": this.userAgent,
          ...(token && { authorization: `Bearer ${token}` }),
          ...(json && { "content-type": "application/json" }),
          ...(etag && { "if-none-match": etag }),
        },
      });
      const { status, headers } = response;
      if (status === 200 || status === 201 || status === 204 || (status === 304 && etag)) return [url, response];
      await response.body?.cancel();
      if (!REDIRECTS.has(status)) throw failureOfStatus(url, status, (name) => headers.get(name));
      url = redirectTarget(request, url, headers.get("location"));
    }
    throw new RequestFailure("redirect", `${displayUrl(request.url)} redirects in a loop.`, RETRY_LATER);
  }

  private dispatcherFor(url: URL): Dispatcher {
    const proxy = getProxyUrl(url)?.href;
    // undici passes these on to Node and supplies the address itself, which its types do not allow for.
    const connect = { signal: this.deadline, timeout: 0 } as buildConnector.BuildOptions;
    return cached(this.dispatchers, proxy, () =>
      proxy ? new ProxyAgent({ uri: proxy, proxyTls: connect, requestTls: connect }) : new Agent({ connect }),
    );
  }
}

function redirectTarget(request: HttpRequest, from: URL, location: string | null): URL {
  if (!location || !URL.canParse(location, from.href)) {
    throw new RequestFailure("redirect", `${displayUrl(from)} redirects to no valid address.`, RETRY_LATER);
  }
  const to = new URL(location, from);
  const secureEnough = to.protocol === "https:" || to.protocol === from.protocol;
  if (secureEnough && (to.origin === request.url.origin || request.mayFollow?.(to))) return to;
  throw new RequestFailure(
    "redirect",
    `${displayUrl(from)} redirects to ${displayUrl(to)}, which is ${secureEnough ? "not an allowed host" : "not https"}.`,
    "If you trust that address, make it the base URL or add it to the allowed registry hosts.",
  );
}

/** Counts bytes after decompression, so neither a false length nor a compression bomb gets past the cap. */
async function* counted(
  response: Response,
  url: URL,
  maxBytes: number,
  onChunk: () => unknown,
  fail: (error: unknown) => never,
): AsyncGenerator<Uint8Array> {
  const chunks = (response.body as AsyncIterable<Uint8Array> | null)?.[Symbol.asyncIterator]();
  for (let size = 0; chunks;) {
    const next = await chunks.next().catch(fail);
    if (next.done) return;
    if ((size += next.value.length) > maxBytes) {
      const message = `${displayUrl(url)} is larger than ${Math.ceil(maxBytes / 2 ** 20)} MB.`;
      throw new RequestFailure("too-large", message, "Read it yourself.");
    }
    onChunk();
    yield next.value;
  }
}

function unreachable(url: URL, error: unknown): RequestFailure {
  // The code alone: undici's messages can quote a header or a proxy's password.
  const { code } = ((error as Error).cause ?? error) as { code?: unknown };
  return new RequestFailure(
    "network",
    `\`${url.host}\` could not be reached${typeof code === "string" ? ` (${code})` : ""}.`,
    "Check the network and `HTTPS_PROXY`, or run offline.",
  );
}
