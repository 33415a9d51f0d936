import type { DocumentRequest, HttpClient, HttpRequest } from "../net/client.js";
import { baseUrl, type Environment } from "../net/environment.js";
import { attempt, RequestFailure } from "../net/failure.js";

/** The most that GitHub puts on a page. */
export const PAGE_SIZE = 100;

/** Reads public repositories through the REST API of github.com. */
export class PublicGitHub {
  private readonly api: URL;
  private readonly token?: string;

  constructor(
    private readonly http: HttpClient,
    env: Environment,
    token?: string,
  ) {
    this.api = baseUrl(env, "TFLOCKGUARD_GITHUB_API_URL", "https://api.github.com");
    // The token of an Enterprise Server is not for github.com, and neither's is for a mirror.
    if (baseUrl(env, "GITHUB_API_URL", "https://api.github.com").origin === this.api.origin) this.token = token;
  }

  async get<T>(
    path: string,
    query: Record<string, string>,
    reading: Omit<DocumentRequest<T>, keyof HttpRequest>,
  ): Promise<T> {
    const url = new URL(`${path}?${new URLSearchParams({ ...query, per_page: `${PAGE_SIZE}` }).toString()}`, this.api);
    let reply = await attempt(this.http.get({ ...reading, url, token: this.token }));
    // An organization with an IP allow list refuses tokens from elsewhere, yet lets anyone read without one.
    if (this.token && reply instanceof RequestFailure && reply.kind === "unauthorized") {
      reply = await attempt(this.http.get({ ...reading, url }));
    }
    if (!(reply instanceof RequestFailure)) return reply;
    if (reply.kind === "unauthorized") {
      throw new RequestFailure(reply.kind, reply.message, "Check that this machine may read public repositories.");
    }
    if (reply.kind !== "rate-limited" || this.token) throw reply;
    throw new RequestFailure(reply.kind, reply.message, "Set `GITHUB_TOKEN`, or run the check again later.");
  }
}
