// GitLab on a loopback port: one project, 42, with one merge request, !7, from `feature` into `main`.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";
import { CLEAN_ENV, type Files, Origin } from "../github/mock/origin.js";

export const TOKEN = "mock-access-token";
export const JOB_TOKEN = "mock-job-token";
export const [BOT, PERSON] = [5, 6];

export type PipelineKind = "detached" | "merged_result" | "merge_train" | "branch";
type Answer = [status: number, body?: unknown, headers?: Record<string, string>];

export class MockGitLab {
  notes: { id: number; author: { id: number }; body: string }[] = [];
  /** The API requests so far, as "METHOD route". */
  requests: string[] = [];
  faults: { on: RegExp; status: number | "silence"; times?: number; tookEffect?: boolean }[] = [];
  /** Each API request waits for this. */
  beforeRequest?: (request: string) => Promise<unknown> | undefined;
  readonly scratch = realpathSync(mkdtempSync(path.join(tmpdir(), "tflockguard-gitlab-")));
  readonly origin = new Origin(this.scratch);
  private lastId = 0;
  private readonly server = createServer((request, response) => void this.handle(request, response));

  static async start(): Promise<MockGitLab> {
    const mock = new MockGitLab();
    await once(mock.server.listen(0, "127.0.0.1"), "listening");
    return mock;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** Commits on a branch, which starts from `main` if it is new. */
  push(branch: string, files: Files): string {
    return this.origin.commit(branch, this.origin.tip(branch) ?? this.origin.tip("main"), files);
  }

  note(author: number, body: string): MockGitLab["notes"][number] {
    // GitLab keeps no white space at the end.
    const note = { id: ++this.lastId, author: { id: author }, body: body.trimEnd() };
    this.notes.push(note);
    return note;
  }

  /** The variables of a job, whose CI_PROJECT_DIR is a fresh clone of depth 1. */
  async startJob(kind: PipelineKind): Promise<Record<string, string>> {
    const [target, tip] = [this.origin.tip("main")!, this.origin.tip("feature")!];
    const isMerged = kind === "merged_result" || kind === "merge_train";
    const sha = kind === "branch" ? target : isMerged ? this.merged(kind, target, tip) : tip;
    const workspace = mkdtempSync(path.join(this.scratch, "job-"));
    const repository = `${this.url.replace("//", `//gitlab-ci-token:${JOB_TOKEN}@`)}/acme/infra.git`;
    const script = `git init -q --template= && git fetch -q --depth=1 file://${this.origin.directory} ${sha}
      git checkout -q ${sha} && git remote add origin ${repository}`;
    await promisify(execFile)("sh", ["-ec", script], { cwd: workspace, env: CLEAN_ENV });
    return {
      CI_API_V4_URL: `${this.url}/api/v4`,
      CI_COMMIT_SHA: sha,
      CI_DEFAULT_BRANCH: "main",
      CI_JOB_URL: `${this.url}/acme/infra/-/jobs/1`,
      CI_PROJECT_DIR: workspace,
      CI_PROJECT_URL: `${this.url}/acme/infra`,
      CI_REPOSITORY_URL: repository,
      TFLOCKGUARD_GITLAB_TOKEN: TOKEN,
      ...(kind === "branch"
        ? { CI_PIPELINE_SOURCE: "push", CI_COMMIT_BRANCH: "main" }
        : {
            CI_PIPELINE_SOURCE: "merge_request_event",
            CI_MERGE_REQUEST_EVENT_TYPE: kind,
            CI_MERGE_REQUEST_IID: "7",
            CI_MERGE_REQUEST_PROJECT_ID: "42",
            CI_MERGE_REQUEST_DIFF_BASE_SHA: this.origin.git("merge-base", target, tip),
            CI_MERGE_REQUEST_SOURCE_BRANCH_SHA: isMerged ? tip : "",
            CI_MERGE_REQUEST_TARGET_BRANCH_SHA: isMerged ? target : "",
          }),
    };
  }

  stop(): void {
    this.server.close().closeAllConnections();
    rmSync(this.scratch, { recursive: true, force: true });
  }

  /** A train that fast-forwards has no merge commit, and the change may be several commits. */
  private merged(kind: PipelineKind, target: string, tip: string): string {
    const merge = this.origin.merge("refs/merge-requests/7/merge", target, tip);
    if (kind === "merged_result") return merge;
    const first = this.origin.git("commit-tree", `${merge}^{tree}`, "-p", target, "-m", "Rebased");
    return this.origin.commit("train", first, { "README.md": "A second commit\n" });
  }

  private async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(request.url ?? "/", this.url);
    const bytes = await buffer(request);
    if (url.pathname.startsWith("/acme/")) {
      const isJob = request.headers.authorization === `Basic ${btoa(`gitlab-ci-token:${JOB_TOKEN}`)}`;
      if (isJob) return this.origin.serve(request, url, bytes, response);
      return void response.writeHead(401, { "www-authenticate": 'Basic realm="GitLab"' }).end();
    }
    const route = url.pathname.replace("/api/v4/", "").replace("projects/42/merge_requests/7", "MR");
    const name = `${request.method} ${route}`;
    this.requests.push(name);
    await this.beforeRequest?.(name);
    const fault = this.faults.find(({ on, times = 1 }) => times > 0 && on.test(name));
    if (fault?.times) fault.times--;
    if (fault?.status === "silence") return;
    let answer: Answer = [401, { message: "401 Unauthorized" }];
    if (request.headers.authorization === `Bearer ${TOKEN}` && (!fault || fault.tookEffect)) {
      answer = this.answer(name, url.searchParams, bytes.length ? JSON.parse(bytes.toString()).body : "");
    }
    const [status, body, headers]: Answer = fault ? [fault.status, {}] : answer;
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
  }

  private answer(name: string, query: URLSearchParams, body: string): Answer {
    if (name === "GET user") return [200, { id: BOT }];
    if (name === "GET MR") return [200, { sha: this.origin.tip("feature") }];
    if (name === "POST MR/notes") return [201, this.note(BOT, body)];
    if (name === "GET MR/notes") {
      const [page, size] = [Number(query.get("page") ?? 1), Math.min(Number(query.get("per_page") ?? 20), 100)];
      const notes = query.get("sort") === "asc" ? this.notes : this.notes.toReversed();
      const next = page * size < notes.length ? String(page + 1) : "";
      return [200, notes.slice((page - 1) * size, page * size), { "x-next-page": next }];
    }
    const note = this.notes.find(({ id }) => name.endsWith(` MR/notes/${id}`));
    if (!note) return [404, { message: "404 Not found" }];
    if (name.startsWith("PUT")) return [200, Object.assign(note, { body: body.trimEnd() })];
    this.notes = this.notes.filter((each) => each !== note);
    return [204];
  }
}
