import { bytesOf } from "../../net/client.js";
import { RequestFailure, RETRY_LATER, unlessMissing } from "../../net/failure.js";
import type { Transport } from "../../net/transport.js";
import { retrying } from "../patience.js";
import type { Thread, ThreadState } from "../thread.js";
import type { MergeRequest } from "./pipeline.js";

/** A page of a hundred notes, each of which may hold a million characters, though few come near. */
const MAX_REPLY_BYTES = 64 * 2 ** 20;
const LONGEST_PAUSE_MS = 2000;

interface Answer<T> {
  data: T;
  nextPage?: string;
}

interface Note {
  id: number;
  body?: string;
  system?: boolean;
  author?: { id: number };
}

/** Our notes on one merge request. Every failure is a `RequestFailure`. */
export class Notes implements Thread {
  private user?: Promise<Answer<{ id: number }>>;

  constructor(
    private readonly transport: Transport,
    private readonly api: URL,
    private readonly token: string,
    private readonly mergeRequest: MergeRequest,
    private readonly marker: string,
  ) {}

  async read(): Promise<ThreadState> {
    const { route, tip } = this.mergeRequest;
    const { data: user } = await (this.user ??= this.ask("GET", "user"));
    const comments: ThreadState["comments"] = [];
    let page: string | undefined = "1";
    while (page) {
      const query: string = `order_by=created_at&sort=asc&per_page=100&page=${Number(page)}`;
      const answer: Answer<Note[]> = await this.ask("GET", `${route}/notes?${query}`);
      for (const { id, body = "", system, author } of answer.data) {
        if (!system && author?.id === user.id && body.startsWith(this.marker)) comments.push({ id, body });
      }
      page = answer.nextPage;
    }
    const { data: current } = await this.ask<{ sha?: string }>("GET", route);
    return { comments, isSuperseded: (current.sha ?? tip) !== tip };
  }

  create(body: string): Promise<unknown> {
    return this.askOnce("POST", `${this.mergeRequest.route}/notes`, { body });
  }

  update(id: number, body: string): Promise<unknown> {
    return this.ask("PUT", `${this.mergeRequest.route}/notes/${id}`, { body });
  }

  remove(id: number): Promise<unknown> {
    return unlessMissing(this.ask("DELETE", `${this.mergeRequest.route}/notes/${id}`));
  }

  /** Not where the server asks for a longer pause than ours, which is usually the rest of a minute. */
  mayPass(this: void, error: unknown): boolean {
    return error instanceof RequestFailure && error.mayPass && (error.retryAfterMs ?? 0) <= LONGEST_PAUSE_MS;
  }

  private ask<T>(method: string, route: string, json?: object): Promise<Answer<T>> {
    return retrying(() => this.askOnce<T>(method, route, json), this.mayPass);
  }

  private askOnce<T>(method: string, route: string, json?: object): Promise<Answer<T>> {
    const request = { url: new URL(route, this.api), token: this.token, maxBytes: MAX_REPLY_BYTES, method, json };
    return this.transport.get(request, async (reply) => {
      const text = (await bytesOf(reply.body)).toString();
      try {
        return { data: JSON.parse(text || "{}") as T, nextPage: reply.header("x-next-page") };
      } catch {
        throw new RequestFailure("malformed", "GitLab's API gave a reply that is not JSON.", RETRY_LATER);
      }
    });
  }
}
