import { review, type Report, type ReviewOptions } from "../../src/index.js";
import { gitWith, repository, writeFiles } from "../support/scratch.js";

/** Null deletes a file or a directory. */
export type Files = Record<string, string | null>;

/** A repository whose commits have known dates. */
export class Scratch {
  readonly directory = repository();
  private day = 0;

  git(...args: string[]): string {
    const date = new Date(Date.UTC(2024, 0, this.day, 12)).toISOString();
    return gitWith({ GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date }, this.directory, args);
  }

  /** The first commit is on 1 January 2024, and each is a day after the last. */
  commit(files: Files, subject = "Change"): string {
    this.day++;
    writeFiles(this.directory, files);
    this.git("add", "--all");
    this.git("commit", "--quiet", "--allow-empty", "--message", subject);
    return this.git("rev-parse", "HEAD");
  }
}

export function reviewChange(base: Files, head: Files, options: ReviewOptions = {}): Promise<Report> {
  const directory = repository(base);
  writeFiles(directory, head);
  return review({ path: directory, base: "HEAD", ...options });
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
