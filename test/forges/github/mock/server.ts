import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { answerQuery } from "./graphql.js";
import { Origin } from "./origin.js";
import { answerRest, type Reply } from "./rest.js";
import { State, TOKEN } from "./state.js";

export const GIT_AUTHORIZATION = `basic ${Buffer.from(`x-access-token:${TOKEN}`).toString("base64")}`;

export interface Fault {
  /** Tested against "METHOD route", such as "POST graphql", "POST issues/7/comments" or "GIT". */
  on: RegExp;
  /** With "silence" there is never an answer. */
  status: number | "silence";
  message?: string;
  headers?: Record<string, string>;
  times?: number;
  /** The request is carried out, and only the answer is lost. */
  tookEffect?: boolean;
}

/** GitHub on a loopback port: git over HTTP, REST and GraphQL. */
export class MockGitHub extends State {
  /** The API requests so far, as "METHOD route". */
  requests: string[] = [];
  gitRequests = 0;
  faults: Fault[] = [];
  /** Each API request waits for this. */
  beforeRequest?: (request: string) => Promise<unknown> | undefined;
  /** Called after each API request has been answered. */
  afterRequest?: (request: string) => void;
  /** Serves the API under /api/v3 and /api/graphql, as GitHub Enterprise Server does. */
  enterprise = false;
  private remaining = 1000;
  private readonly server = createServer((request, response) => void this.handle(request, response));

  private constructor(readonly scratch: string) {
    super(new Origin(scratch));
  }

  static async start(): Promise<MockGitHub> {
    const mock = new MockGitHub(mkdtempSync(path.join(tmpdir(), "tflockguard-github-")));
    await once(mock.server.listen(0, "127.0.0.1"), "listening");
    return mock;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  get apiUrl(): string {
    return this.enterprise ? `${this.url}/api/v3` : this.url;
  }

  get graphqlUrl(): string {
    return `${this.url}${this.enterprise ? "/api" : ""}/graphql`;
  }

  exhaustRateLimit(): void {
    this.remaining = 0;
  }

  stop(): void {
    this.server.close().closeAllConnections();
    rmSync(this.scratch, { recursive: true, force: true });
  }

  private async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(request.url ?? "/", this.url);
    const body = await buffer(request);
    if (url.pathname.startsWith("/acme/")) return this.handleGit(request, url, body, response);

    const address = url.origin + url.pathname;
    const route = address === this.graphqlUrl ? "graphql" : address.replace(`${this.apiUrl}/repos/acme/infra/`, "");
    const name = `${request.method} ${route}`;
    this.requests.push(name);
    await this.beforeRequest?.(name);
    const fault = this.takeFault(name);
    if (fault?.status === "silence") return;
    let reply = !fault || fault.tookEffect ? await this.answer(request, route, url, body) : undefined;
    if (fault) reply = { ...fault, status: fault.status, body: { message: fault.message ?? "Server Error" } };
    const headers = { "content-type": "application/json; charset=utf-8", ...reply?.headers };
    this.afterRequest?.(name);
    response.writeHead(reply!.status, headers).end(JSON.stringify(reply!.body));
  }

  private async answer(request: IncomingMessage, route: string, url: URL, bytes: Buffer): Promise<Reply> {
    if (request.headers.authorization !== `token ${TOKEN}`)
      return { status: 401, body: { message: "Bad credentials" } };
    if (this.remaining-- <= 0) {
      const reset = String(Math.floor(Date.now() / 1000) + 1800);
      const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset };
      const message = "API rate limit exceeded for installation";
      return route === "graphql"
        ? { status: 200, headers, body: { errors: [{ type: "RATE_LIMITED", message }] } }
        : { status: 403, headers, body: { message } };
    }
    const body = bytes.length ? JSON.parse(bytes.toString()) : undefined;
    if (route === "graphql") return answerQuery(this, body);
    return answerRest(this, request.method ?? "GET", route, url, body);
  }

  private handleGit(request: IncomingMessage, url: URL, body: Buffer, response: ServerResponse): void {
    this.gitRequests++;
    const [authorization, duplicate] = request.headersDistinct.authorization ?? [];
    const status = duplicate ? 400 : authorization !== GIT_AUTHORIZATION ? 401 : this.takeFault("GIT")?.status;
    if (status === "silence") return;
    if (status) response.writeHead(status).end();
    else this.origin.serve(request, url, body, response);
  }

  private takeFault(name: string): Fault | undefined {
    const fault = this.faults.find(({ on, times = 1 }) => times > 0 && on.test(name));
    if (fault?.times) fault.times--;
    return fault;
  }
}
