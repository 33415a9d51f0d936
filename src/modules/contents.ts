// What is kept of a package: the files that Terraform or Terragrunt could read, in memory.
import { perObject } from "../common/collections.js";
import { nameOf, parentOf } from "../common/paths.js";
import { RequestFailure } from "../net/failure.js";
import type { Run } from "../net/run.js";
import { isReadable } from "../terraform/file-names.js";
import { type Entry, MAX_FILE_BYTES } from "../tree/source.js";
import { Tree } from "../tree/tree.js";

/** As it travels or lies unpacked. The largest public modules take a few megabytes. */
export const MAX_PACKAGE_BYTES = 256 * 2 ** 20;
const MAX_KEPT_BYTES = 32 * 2 ** 20;
/** Of all packages together, which stay in memory until the command ends. */
const MAX_KEPT_BYTES_PER_RUN = 512 * 2 ** 20;
const MAX_ENTRIES = 50_000;
/** What `file` and `templatefile` commonly open. Anything else is unknown to the evaluator. */
const DATA_FILE = /\.(json|ya?ml|tftpl|tpl|tmpl)$/;
const MAX_DATA_BYTES = 256 * 1024;

/** Plain data, so that the cache can hold it. For a symlink the text is its target. */
export type Contents = [path: string, kind: Entry["kind"], text: string][];

/** Collects a package's files, and refuses it as soon as it passes a limit. */
export class ContentsBuilder {
  readonly contents: Contents = [];
  private readonly directories = new Set(["."]);
  private entries = 0;
  private bytes = 0;

  /** Counts an entry, and says whether its content is wanted. */
  wants(path: string, kind: Entry["kind"], size: number): boolean {
    if (++this.entries > MAX_ENTRIES) throw tooLarge(`holds more than ${MAX_ENTRIES} files`);
    if (/^\/|(^|\/)\.\.(\/|$)/.test(path))
      throw new RequestFailure("malformed", "The package holds a path that leaves it.", "Tell its makers.");
    const isConfiguration = isReadable(nameOf(path));
    if (kind === "file" && !isConfiguration && (!DATA_FILE.test(path) || size > MAX_DATA_BYTES)) {
      // A directory without configuration is a valid module, and one that is missing is not.
      const directory = parentOf(tidy(path));
      if (this.directories.size < this.directories.add(directory).size) this.add(directory, "empty-directory", "");
      return false;
    }
    if (size > MAX_FILE_BYTES) throw tooLarge("holds a configuration file over 10 MB");
    if ((this.bytes += size) > MAX_KEPT_BYTES) throw tooLarge("holds more than 32 MB of configuration");
    return true;
  }

  add(path: string, kind: Entry["kind"], text: string): void {
    this.contents.push([tidy(path), kind, text]);
  }
}

function tidy(path: string): string {
  return path.replace(/\/+/g, "/").replace(/^(\.\/)+/, "");
}

export function runIsFull(what: string): RequestFailure {
  const cause = `This run already reads ${what}, which is the limit.`;
  return new RequestFailure("too-large", cause, "Check a directory at a time.");
}

export function tooLarge(what: string): RequestFailure {
  return new RequestFailure("too-large", `The package ${what}, which is the limit.`, "Review a plan.");
}

const keptIn = perObject<Run, { bytes: number }>(() => ({ bytes: 0 }));

export async function treeOf(contents: Contents, run: Run): Promise<Tree> {
  const bytes = contents.reduce((sum, [path, , text]) => sum + path.length + text.length, 0);
  if ((keptIn(run).bytes += bytes) > MAX_KEPT_BYTES_PER_RUN) throw runIsFull("512 MB of modules");
  const texts = new Map(contents.map(([path, , text]) => [path, text]));
  return Tree.open({
    entries: contents.map(([path, kind]) => ({ path, kind })),
    prefetch: () => Promise.resolve(),
    read: ({ path }) => texts.get(path),
  });
}
