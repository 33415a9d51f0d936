import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import path from "node:path";

/** New contents by path. Null deletes the file. */
export type Files = Record<string, string | Buffer | { symlink: string } | null>;

/** Keeps the settings and proxies of whoever runs the tests away from git. */
export const CLEAN_ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "test",
  GIT_COMMITTER_EMAIL: "test@example.com",
};

/** What `git init` writes. Starting a process from a test's worker costs more than most git commands do. */
export function initRepository(directory: string, settings: string): void {
  for (const name of ["objects/info", "refs/heads"]) mkdirSync(path.join(directory, name), { recursive: true });
  writeFileSync(path.join(directory, "HEAD"), "ref: refs/heads/main\n");
  writeFileSync(path.join(directory, "config"), `[core]\nrepositoryformatversion = 0\nfsync = none\n${settings}`);
}

const SETTINGS = `bare = true
[uploadpack]
allowAnySHA1InWant = true
allowFilter = true
[fastimport]
unpackLimit = 0
`;

/** The bare repository behind the mock, served by git's own HTTP back end. */
export class Origin {
  readonly directory: string;
  private commits = 0;

  constructor(private readonly root: string) {
    this.directory = path.join(root, "acme", "infra.git");
    initRepository(this.directory, SETTINGS);
  }

  bytes(args: string[], input?: Buffer | string): Buffer {
    return execFileSync("git", args, { cwd: this.directory, env: CLEAN_ENV, input, maxBuffer: 2 ** 28, stdio: "pipe" });
  }

  git(...args: string[]): string {
    return this.bytes(args).toString().trim();
  }

  tip(branch: string): string | undefined {
    const file = path.join(this.directory, "refs/heads", branch);
    return existsSync(file) ? readFileSync(file, "utf8").trim() : undefined;
  }

  /** Every commit bears the same old date, as a forged one would. */
  commit(branch: string, parent: string | undefined, files: Files): string {
    const data = (content: string | Buffer) => [`data ${Buffer.byteLength(content)}\n`, content, "\n"];
    const script = [
      `commit refs/heads/${branch}\ncommitter test <test@example.com> 1000000000 +0000\n`,
      ...data(`Commit ${++this.commits}`),
      parent ? `from ${parent}\n` : "",
      ...Object.entries(files).flatMap(([file, content]) => {
        const name = JSON.stringify(file);
        if (content === null) return [`D ${name}\n`];
        if (typeof content === "string" || Buffer.isBuffer(content))
          return [`M 644 inline ${name}\n`, ...data(content)];
        return [`M 120000 inline ${name}\n`, ...data(content.symlink)];
      }),
    ];
    this.bytes(["fast-import", "--quiet", "--force"], Buffer.concat(script.map((part) => Buffer.from(part))));
    return this.tip(branch)!;
  }

  merge(ref: string, first: string, second: string): string {
    const script = `sha=$(git commit-tree $(git merge-tree --write-tree $2 $3) -p $2 -p $3 -m "Merge for $1")
      git update-ref $1 $sha && printf $sha`;
    return execFileSync("sh", ["-ec", script, "sh", ref, first, second], {
      cwd: this.directory,
      env: CLEAN_ENV,
    }).toString();
  }

  serve(request: IncomingMessage, url: URL, body: Buffer, response: ServerResponse): void {
    const backend = spawn("git", ["http-backend"], {
      env: {
        ...CLEAN_ENV,
        GIT_PROJECT_ROOT: this.root,
        GIT_HTTP_EXPORT_ALL: "1",
        PATH_INFO: url.pathname.replace(/\/infra\//, "/infra.git/"),
        QUERY_STRING: url.search.slice(1),
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.headers["content-type"],
        HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
        GIT_PROTOCOL: String(request.headers["git-protocol"] ?? ""),
      },
    });
    const chunks: Buffer[] = [];
    backend.stdout.on("data", (chunk: Buffer) => chunks.push(chunk));
    backend.stdin.on("error", () => undefined).end(body);
    backend.on("close", () => {
      const output = Buffer.concat(chunks);
      const split = output.indexOf("\r\n\r\n");
      const lines = output.subarray(0, split).toString().split("\r\n");
      const headers = Object.fromEntries(lines.map((line) => line.split(": ")));
      response.writeHead(parseInt(headers.Status ?? "200"), headers).end(output.subarray(split + 4));
    });
  }
}
