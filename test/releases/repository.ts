import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { review, type Report, type ReviewOptions } from "../../src/index.js";
import { scratchDirectory } from "../evidence/server.js";

/** Null deletes a file or a directory. */
export type Files = Record<string, string | null>;

/** A real git repository that lives as long as the test. */
export class Scratch {
  readonly directory = scratchDirectory();
  private day = 0;

  constructor() {
    this.git("init", "--quiet", "--initial-branch=main");
  }

  git(...args: string[]): string {
    const date = new Date(Date.UTC(2024, 0, this.day, 12)).toISOString();
    const settings = ["user.name=Test", "user.email=test@example.com", "commit.gpgsign=false"].flatMap((pair) => [
      "-c",
      pair,
    ]);
    const env = { ...process.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    return execFileSync("git", [...settings, ...args], { cwd: this.directory, env, stdio: "pipe" })
      .toString()
      .trim();
  }

  write(files: Files): void {
    for (const [name, text] of Object.entries(files)) {
      const file = path.join(this.directory, name);
      mkdirSync(path.dirname(file), { recursive: true });
      if (text === null) rmSync(file, { recursive: true });
      else writeFileSync(file, text);
    }
  }

  /** The first commit is on 1 January 2024, and each is a day after the last. */
  commit(files: Files, subject = "Change"): string {
    this.day++;
    this.write(files);
    this.git("add", "--all");
    this.git("commit", "--quiet", "--allow-empty", "--message", subject);
    return this.git("rev-parse", "HEAD");
  }
}

export function reviewChange(base: Files, head: Files, options: ReviewOptions = {}): Promise<Report> {
  const repository = new Scratch();
  repository.commit(base);
  repository.write(head);
  return review({ path: repository.directory, base: "HEAD", ...options });
}

/** `constraints` are by source. */
export function settings(constraints: Record<string, string>): string {
  const entries = Object.entries(constraints).map(
    ([source, version]) => `    ${source.split("/").at(-1)} = { source = "${source}", version = "${version}" }\n`,
  );
  return `terraform {\n  required_version = "~> 1.9"\n  backend "local" {}\n  required_providers {\n${entries.join("")}  }\n}\n`;
}

/** A root's settings and its lock. `versions` are by source. */
export function lockedRoot(directory: string, versions: Record<string, string>, host = "registry.terraform.io"): Files {
  const entries = Object.entries(versions);
  const lock = entries.map(([source, version]) => {
    const address = source.split("/").length > 2 ? source : `${host}/${source}`;
    return `provider "${address}" {\n  version = "${version}"\n  hashes = ["h1:${version}", "zh:${version}"]\n}\n`;
  });
  return {
    [`${directory}/versions.tf`]: settings(
      Object.fromEntries(entries.map(([source, version]) => [source, `~> ${parseInt(version)}.0`])),
    ),
    [`${directory}/.terraform.lock.hcl`]: lock.join(""),
  };
}

export function findingsOf(report: Report, rule: string): Report["findings"] {
  return report.findings.filter((finding) => finding.rule === rule);
}
