import type { Files, Origin } from "./origin.js";

export const TOKEN = "ghs_mock0token";
export const BOT = "github-actions[bot]";
export const NUMBER = 7;
export const NO_COMMIT = "0".repeat(40);

export interface Comment {
  id: number;
  author: string;
  body: string;
  updatedAt: string;
}

export interface ReviewComment {
  path: string;
  body: string;
  line: number;
  start_line?: number;
  user: { login: string };
}

export interface CheckAnnotation {
  path: string;
  start_line: number;
  annotation_level: string;
  title: string;
  message: string;
}

export interface CheckRun {
  id: number;
  name: string;
  head_sha: string;
  status: string;
  conclusion: string;
  annotations: CheckAnnotation[];
}

/** One private repository, acme/infra, with one pull request from `feature` into `main`. */
export class State {
  comments: Comment[] = [];
  reviewComments: ReviewComment[] = [];
  checkRuns: CheckRun[] = [];
  labels: string[] = [];
  labelEvents: { type: string; name: string; actor: string; at: string }[] = [];
  activity: { ref: string; before: string; after: string; timestamp: string }[] = [];
  /** What the token may do beyond reading contents. */
  access: "write" | "read" | "contents" = "write";
  /** How many entries a tree listing holds before it is truncated. */
  treeLimit = 100_000;
  /** How far the server's clock moves between two happenings. */
  secondsPerTick = 60;
  /** Fields of a GraphQL answer that fail, while the rest arrives. */
  failingFields: ("headRepository" | "labels" | "actor")[] = [];
  /** A query for more blobs than this runs out of time. */
  blobsPerQuery = Infinity;
  /** Real ids no longer fit the 32 bits of GraphQL's `databaseId`. */
  private nextCommentId = 3_000_000_000;
  private clock = Date.UTC(2026, 0, 1);

  constructor(readonly origin: Origin) {}

  now(): string {
    return new Date((this.clock += this.secondsPerTick * 1000)).toISOString().replace(".000", "");
  }

  /** Commits on a branch, which starts from `main` if it is new. Giving `onto` makes it a force push. */
  push(branch: string, files: Files, onto?: string): string {
    const before = this.origin.tip(branch);
    const after = this.origin.commit(branch, onto ?? before ?? this.origin.tip("main"), files);
    this.activity.push({ ref: `refs/heads/${branch}`, before: before ?? NO_COMMIT, after, timestamp: this.now() });
    return after;
  }

  comment(author: string, body: string): Comment {
    const comment = { id: this.nextCommentId++, author, body, updatedAt: this.now() };
    this.comments.push(comment);
    return comment;
  }

  label(name: string, actor: string): void {
    this.labels.push(name);
    this.labelEvents.push({ type: "LabeledEvent", name, actor, at: this.now() });
  }

  unlabel(name: string, actor: string): void {
    this.labels = this.labels.filter((each) => each !== name);
    this.labelEvents.push({ type: "UnlabeledEvent", name, actor, at: this.now() });
  }
}
