// Reads the issues that were opened in a provider's repository since a release. They are matched here, not by GitHub:
// a query would have to name the types in use, and its search does not say how it splits "v5.86.0" into words.
import pLimit from "p-limit";
import { attempt, RequestFailure, RETRY_LATER } from "../../net/failure.js";
import { asList, asText, isObject, type JsonObject, objectsIn, parseObject, required } from "../../net/json.js";
import { PAGE_SIZE, type PublicGitHub } from "../github-api.js";

/** Most reports of a bad release come in its first days, and a search costs one of 10 a minute, or 30 with a token. */
const MAX_SEARCH_PAGES = 2;
/** GitHub's own limits, which a mirror need not keep. */
const MAX_TITLE = 256;
const MAX_BODY = 65_536;

export interface TrackerIssue {
  url: string;
  title: string;
  /** Markdown. */
  body: string;
  /** In lower case, with the issue's type among them. */
  labels: string[];
  createdAt: number;
}

interface IssuePage {
  issues: TrackerIssue[];
  isLast: boolean;
}

/** What was read before a failure still counts. */
export interface TrackerReading {
  issues: TrackerIssue[];
  failure?: RequestFailure;
}

export class Tracker {
  /** In turn, so that every provider gets its first page before any gets a second. */
  private readonly searches = pLimit(1);
  private searchLimit?: RequestFailure;

  constructor(private readonly github: PublicGitHub) {}

  /** Without a date, the latest issues. */
  async issuesSince(repository: string, published?: Date): Promise<TrackerReading> {
    const day = published?.toISOString().slice(0, 10);
    // The plain list has a far higher rate limit than the search, and one page of it holds all of a quiet tracker.
    const listed = await attempt(this.list(repository, day));
    if (listed instanceof RequestFailure && listed.kind === "not-found") return { issues: [] };
    const pages = [listed];
    const isRead = (page?: IssuePage | RequestFailure): boolean => !(page instanceof RequestFailure) && !!page?.isLast;
    for (let page = 1; day && page <= MAX_SEARCH_PAGES && !isRead(pages.at(-1)); page++) {
      pages.push(await this.searches(() => this.search(repository, day, page)));
      if (pages.at(-1) instanceof RequestFailure) break;
    }
    const all = pages.flatMap((page) => (page instanceof RequestFailure ? [] : page.issues));
    const issues = [...new Map(all.map((issue) => [issue.url, issue])).values()]
      .filter(({ createdAt }) => createdAt >= (published?.getTime() ?? 0))
      .sort((a, b) => a.createdAt - b.createdAt);
    const last = pages.at(-1);
    return { issues, failure: last instanceof RequestFailure ? last : undefined };
  }

  /** Newest first, pull requests included. `since` is about the last update, so older issues come too. */
  private list(repository: string, day?: string): Promise<IssuePage> {
    const query = { state: "all", ...(day && { since: `${day}T00:00:00Z` }) };
    return this.github.get(`repos/${repository}/issues`, query, {
      parse: (text) => {
        const items = objectsIn(required(asList(JSON.parse(text))));
        const reachesBack = (asText(items.at(-1)?.created_at) ?? "") < (day ?? "");
        return { issues: issuesOf(items, repository), isLast: items.length < PAGE_SIZE || reachesBack };
      },
    });
  }

  private async search(repository: string, day: string, page: number): Promise<IssuePage | RequestFailure> {
    // GitHub may ban a client that keeps asking while it is limited.
    if (this.searchLimit) return this.searchLimit;
    const query = { q: `repo:${repository} is:issue created:>=${day}`, sort: "created", order: "asc", page: `${page}` };
    const reply = await attempt(
      this.github.get("search/issues", query, {
        parse: (text) => {
          const { items, incomplete_results: isCut } = parseObject(text);
          return { items: objectsIn(required(asList(items))), isCut: isCut === true };
        },
        isCurrent: ({ isCut }) => !isCut,
      }),
    );
    if (reply instanceof RequestFailure) {
      if (reply.kind === "rate-limited") this.searchLimit = reply;
      return reply;
    }
    if (reply.isCut) return new RequestFailure("timeout", "GitHub's search gave up before it was done.", RETRY_LATER);
    return { issues: issuesOf(reply.items, repository), isLast: reply.items.length < PAGE_SIZE };
  }
}

function issuesOf(items: JsonObject[], repository: string): TrackerIssue[] {
  return items
    .filter(({ number, pull_request: pull }) => Number.isSafeInteger(number) && !pull)
    .map(({ number, title, body, labels, type, created_at: created }) => ({
      url: `https://github.com/${repository}/issues/${Number(number)}`,
      title: asText(title)?.slice(0, MAX_TITLE) ?? "",
      body: asText(body)?.slice(0, MAX_BODY) ?? "",
      labels: [...(asList(labels) ?? []), type].flatMap(
        (label) => asText(isObject(label) ? label.name : label)?.toLowerCase() ?? [],
      ),
      createdAt: Date.parse(asText(created) ?? ""),
    }));
}
