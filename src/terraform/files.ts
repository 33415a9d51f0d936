import { cached } from "../common/collections.js";
import { nameOf } from "../common/paths.js";
import { code } from "../common/wording.js";
import { Source } from "../hcl/source.js";
import type { Entry } from "../tree/source.js";
import type { Tree } from "../tree/tree.js";
import { ConfigFile } from "./config-file.js";
import type { Trail } from "./problem.js";

/** What is known of files by their object id. It serves both sides of a comparison, and copies within one side. */
export class FileCache {
  /** By path, then by id. */
  readonly parsed = new Map<string, [id: string | undefined, file: ConfigFile][]>();
  readonly texts = new Map<string, string | undefined>();
  readonly mayCallLocally = new Map<string, boolean>();
}

/** Any `source` but a plain string that starts like a remote or provider address. */
const MAYBE_LOCAL_SOURCE =
  /\bsource"?\s*(?:\/\*|[=:]\s*(?!\s|"(?:[\w-]+\/[\w-]+(?:\/\w+(?:\/\/[^"$\n]*)?)?"|\w+::|[\w-]+[.@][^"$\n]*")))/;

export class Files {
  /** For files without an object id, which go by their path and so cannot be told from the other side's. */
  private readonly own = new FileCache();

  constructor(
    readonly tree: Tree,
    private readonly shared: FileCache,
  ) {}

  /** The names in a directory. */
  names(directory: string): string[] {
    return [...this.tree.list(directory).keys()];
  }

  /** A file of a directory whose listing is on the trail already, which covers all but a symlink's target. */
  openListed(entry: Entry, trail: Trail): ConfigFile | undefined {
    return entry.kind === "file" ? this.parsed(entry, entry.path) : this.open(entry.path, trail);
  }

  /** Undefined where there is no such file; the trail says why if a symlink stands there. */
  open(path: string, trail: Trail): ConfigFile | undefined {
    const target = this.tree.resolve(path);
    trail.inputs.push(path, target.path, ...target.links);
    const entry = this.tree.entries.get(target.path);
    if (target.kind === "file" && entry) return this.parsed(entry, path);
    if (!target.links.includes(path) || target.kind === "directory") return undefined;
    if (target.kind === "outside") {
      const message = `${code(path)} is a symlink that leaves the repository, so it was not read. Commit the file itself.`;
      trail.gaps.push({ code: "outside-repository", message });
    } else if (this.tree.submodules.some((submodule) => target.path.startsWith(`${submodule}/`))) {
      const message = `${code(path)} links into a git submodule that is not checked out. Check out submodules to have it read.`;
      trail.gaps.push({ code: "remote-module", message });
    } else {
      const problem = `${code(path)} is a symlink to a file that is not in the repository.`;
      const at = { source: new Source(path, ""), start: 0 };
      trail.problems.push({
        at,
        subject: nameOf(path),
        problem,
        remedy: "Point it at a committed file, or delete it.",
      });
    }
    return undefined;
  }

  /** A look that errs towards yes, and is far quicker than parsing. */
  mayCallLocally(entry: Entry): boolean {
    return cached(this.cacheFor(entry).mayCallLocally, entry.id ?? entry.path, () =>
      MAYBE_LOCAL_SOURCE.test(this.textOf(entry) ?? ""),
    );
  }

  private cacheFor({ id }: Entry): FileCache {
    return id ? this.shared : this.own;
  }

  /** Undefined for a file that is too large. */
  private textOf(entry: Entry): string | undefined {
    return cached(this.cacheFor(entry).texts, entry.id ?? entry.path, () => this.tree.text(entry.path));
  }

  private parsed(entry: Entry, path: string): ConfigFile {
    const versions = cached(this.cacheFor(entry).parsed, path, () => []);
    const [, known] = versions.find(([id, { source }]) => id === entry.id && source.path === entry.path) ?? [];
    const file = known ?? this.parse(entry, nameOf(path));
    if (!known) versions.push([entry.id, file]);
    return file;
  }

  private parse(entry: Entry, name: string): ConfigFile {
    const text = this.textOf(entry);
    if (text !== undefined) return new ConfigFile(new Source(entry.path, text), name);
    const source = new Source(entry.path, "");
    const problem = "It is larger than 10 MB, which is the limit.";
    return new ConfigFile(source, name, {
      source,
      start: 0,
      problem,
      remedy: "Split it into smaller files.",
      certain: true,
    });
  }
}
