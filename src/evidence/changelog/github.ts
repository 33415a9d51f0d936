import semver from "semver";
import type { HttpClient } from "../../net/client.js";
import { baseUrl, type Environment } from "../../net/environment.js";
import { RequestFailure, unlessMissing } from "../../net/failure.js";
import { asList, asText, objectsIn, required } from "../../net/json.js";
import { parseChangelog, type Release } from "./parse.js";

const PAGE_SIZE = 100;
const MAX_PAGES = 5;

/** The releases of one document, and where people can read it. */
export interface Source {
  url: string;
  releases: Release[];
}

/** `OWNER/NAME`, if the URL is that of a repository on github.com. */
export function repositoryOf(url: string | undefined): string | undefined {
  return /^https:\/\/github\.com\/([\w-]+\/[\w-][\w.-]*?)(?:\.git)?\/?$/i.exec(url ?? "")?.[1];
}

/** Reads what a repository on github.com says about its releases. */
export class GitHubNotes {
  private readonly raw: URL;
  private readonly api: URL;
  private readonly token?: string;

  constructor(
    private readonly http: HttpClient,
    env: Environment,
    token?: string,
  ) {
    this.raw = baseUrl(env, "TFLOCKGUARD_GITHUB_RAW_URL", "https://raw.githubusercontent.com");
    this.api = baseUrl(env, "TFLOCKGUARD_GITHUB_API_URL", "https://api.github.com");
    // The token of an Enterprise Server is not for github.com, and neither's is for a mirror.
    if (baseUrl(env, "GITHUB_API_URL", "https://api.github.com").origin === this.api.origin) this.token = token;
  }

  /** From the default branch, since a release's own tag cannot know of later fixes. */
  changelog(repository: string, wanted: string): Promise<Source | undefined> {
    return this.file(repository, "HEAD/CHANGELOG.md", wanted);
  }

  /** The big providers move finished majors out of the changelog, each in its own way. */
  async archive(repository: string, major: number): Promise<Source | undefined> {
    const places = [`HEAD/CHANGELOG-v${major}.md`, `HEAD/CHANGELOG_v${major}.md`, `release/${major}.x/CHANGELOG.md`];
    for (const place of places) {
      const source = await this.file(repository, place);
      if (source) return source;
    }
    return undefined;
  }

  /** Newest first, as far back as it takes to find every wanted version. */
  async releases(repository: string, wanted: string[]): Promise<Source> {
    const releases: Release[] = [];
    const hasAll = (found: Release[]): boolean =>
      wanted.every((version) => found.some((release) => release.version === version));
    for (let page = 1; page <= MAX_PAGES; page++) {
      const reply = await this.http
        .get({
          url: new URL(`repos/${repository}/releases?per_page=${PAGE_SIZE}&page=${page}`, this.api),
          token: this.token,
          parse: parseReleases,
          isCurrent: (reply) => page > 1 || hasAll(reply.releases),
        })
        .catch((error: unknown) => {
          if (!(error instanceof RequestFailure) || error.kind !== "rate-limited" || this.token) throw error;
          throw new RequestFailure(error.kind, error.message, "Set `GITHUB_TOKEN`, or run the check again later.");
        });
      releases.push(...reply.releases);
      if (reply.isLast || hasAll(releases)) break;
    }
    return { url: `https://github.com/${repository}/releases`, releases };
  }

  private async file(repository: string, place: string, wanted?: string): Promise<Source | undefined> {
    const releases = await unlessMissing(
      this.http.get({
        url: new URL(`${repository}/${place}`, this.raw),
        parse: (text) => {
          const releases = parseChangelog(text);
          return required(releases.length ? releases : undefined);
        },
        isCurrent: (releases) =>
          !wanted || releases.some(({ version, unreleased }) => version === wanted && !unreleased),
      }),
    );
    return releases && { url: `https://github.com/${repository}/blob/${place}`, releases };
  }
}

function parseReleases(text: string): { releases: Release[]; isLast: boolean } {
  const items = required(asList(JSON.parse(text)));
  const releases = objectsIn(items).flatMap(({ tag_name: tag, body, draft }) => {
    const version = semver.valid(asText(tag));
    return version && draft !== true ? [{ version, unreleased: false, body: asText(body) ?? "" }] : [];
  });
  return { releases, isLast: items.length < PAGE_SIZE };
}
