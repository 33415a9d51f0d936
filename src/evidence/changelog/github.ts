import semver from "semver";
import type { HttpClient } from "../../net/client.js";
import { baseUrl, type Environment } from "../../net/environment.js";
import { unlessMissing } from "../../net/failure.js";
import { asList, asText, objectsIn, required } from "../../net/json.js";
import { PAGE_SIZE, type PublicGitHub } from "../github-api.js";
import { parseChangelog, type Release } from "./parse.js";

const MAX_PAGES = 5;

/** The releases of one document, and where people can read it. */
export interface NotesDocument {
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

  constructor(
    private readonly http: HttpClient,
    env: Environment,
    private readonly api: PublicGitHub,
  ) {
    this.raw = baseUrl(env, "TFLOCKGUARD_GITHUB_RAW_URL", "https://raw.githubusercontent.com");
  }

  /** From the default branch, since a release's own tag cannot know of later fixes. */
  changelog(repository: string, wanted: string): Promise<NotesDocument | undefined> {
    return this.file(repository, "HEAD/CHANGELOG.md", wanted);
  }

  /** The big providers move finished majors out of the changelog, each in its own way. */
  async archive(repository: string, major: number): Promise<NotesDocument | undefined> {
    const places = [`HEAD/CHANGELOG-v${major}.md`, `HEAD/CHANGELOG_v${major}.md`, `release/${major}.x/CHANGELOG.md`];
    for (const place of places) {
      const source = await this.file(repository, place);
      if (source) return source;
    }
    return undefined;
  }

  /** Newest first, as far back as it takes to find every wanted version. */
  async releases(repository: string, wanted: string[]): Promise<NotesDocument> {
    const releases: Release[] = [];
    const hasAll = (found: Release[]): boolean =>
      wanted.every((version) => found.some((release) => release.version === version));
    for (let page = 1; page <= MAX_PAGES; page++) {
      const reply = await this.api.get(
        `repos/${repository}/releases`,
        { page: `${page}` },
        { parse: parseReleases, isCurrent: (reply) => page > 1 || hasAll(reply.releases) },
      );
      releases.push(...reply.releases);
      if (reply.isLast || hasAll(releases)) break;
    }
    return { url: `https://github.com/${repository}/releases`, releases };
  }

  private async file(repository: string, place: string, wanted?: string): Promise<NotesDocument | undefined> {
    const releases = await unlessMissing(
      this.http.get({
        url: new URL(`${repository}/${place}`, this.raw),
        // A file that only points at the GitHub releases is no failure. A proxy's error page is one.
        parse: (text) => parseChangelog(required(/^\s*<(?:!doctype|html)/i.test(text) ? undefined : text)),
        isCurrent: (releases) =>
          !wanted || releases.some(({ version, unreleased }) => version === wanted && !unreleased),
      }),
    );
    return releases?.length ? { url: `https://github.com/${repository}/blob/${place}`, releases } : undefined;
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
