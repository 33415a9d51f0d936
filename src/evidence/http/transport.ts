import { getProxyUrl } from "@actions/http-client/lib/proxy";
import { Agent, fetch, ProxyAgent, type buildConnector, type Dispatcher, type Response } from "undici";
import { cached } from "../../common/collections.js";
import { packageVersion } from "../../common/package.js";
import { displayUrl, failureOfStatus, RequestFailure, RETRY_LATER } from "./failure.js";

const MAX_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

export interface Request {
  url: URL;
  /** Sent as a bearer token to the origin of `url`, and to no other. */
  token?: string;
  /** Whether a redirect may go to another origin. None may, by default. */
  mayFollow?: (url: URL) => boolean;
}

export interface Reply {
  /** After redirects. */
  url: URL;
  body: Buffer | "not-modified";
  etag?: string;
}

/** Single GET requests. This is the one file that loads undici, so import it only when a request is due. */
export class Transport {
  private readonly dispatchers = new Map<string | undefined, Dispatcher>();
  private readonly userAgent = `tflockguard/${packageVersion()}`;

  /** `signal` ends requests, and also connection attempts, which would keep the process alive. */
  constructor(private readonly signal: AbortSignal) {}

  async get(request: Request, maxBytes: number, etag?: string): Promise<Reply> {
    let url = request.url;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const token = url.origin === request.url.origin ? request.token : undefined;
      const response = await fetch(url, {
        redirect: "manual",
        signal: this.signal,
        dispatcher: this.dispatcherFor(url),
        headers: {
          "user-agent": this.userAgent,
          ...(token && { authorization: `Bearer ${token}` }),
          ...(etag && { "if-none-match": etag }),
        },
      });
      const { status, headers } = response;
      if (status === 200) {
        return { url, body: await readBody(response, url, maxBytes), etag: headers.get("etag") ?? undefined };
      }
      await response.body?.cancel();
      if (status === 304 && etag) return { url, body: "not-modified", etag };
      if (!REDIRECTS.has(status)) {
        throw failureOfStatus(url, status, headers.get("x-ratelimit-remaining") === "0" || headers.has("retry-after"));
      }
      url = redirectTarget(request, url, headers.get("location"));
    }
    throw new RequestFailure("redirect", `${displayUrl(request.url)} redirects in a loop.`, RETRY_LATER);
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.dispatchers.values()].map((dispatcher) => dispatcher.destroy()));
  }

  private dispatcherFor(url: URL): Dispatcher {
    const proxy = getProxyUrl(url)?.href;
    // undici passes these on to Node and supplies the address itself, which its types do not allow for.
    const connect = { signal: this.signal } as buildConnector.BuildOptions;
    return cached(this.dispatchers, proxy, () =>
      proxy ? new ProxyAgent({ uri: proxy, proxyTls: connect, requestTls: connect }) : new Agent({ connect }),
    );
  }
}

function redirectTarget(request: Request, from: URL, location: string | null): URL {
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
async function readBody(response: Response, url: URL, maxBytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > maxBytes) {
      const message = `${displayUrl(url)} is larger than ${Math.ceil(maxBytes / 2 ** 20)} MB.`;
      throw new RequestFailure("too-large", message, "Read it yourself.");
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
