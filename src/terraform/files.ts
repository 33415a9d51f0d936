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
  readonly contents = new Map<string, Content>();
  readonly mayCallLocally = new Map<string, boolean>();
}

interface Content {
  /** Undefined for a file that is too large. */
  text: string | undefined;
  /** By the name that the engine sees, then by real path. */
  parsed: Map<string, Map<string, ConfigFile>>;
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

  /** The names in a directory that pass a test. */
  names(directory: string, isWanted: (name: string) => boolean): string[] {
    const names: string[] = [];
    for (const name of this.tree.list(directory).keys()) if (isWanted(name)) names.push(name);
    return names;
  }

  /** A file of a directory whose listing is on the trail already, which covers all but a symlink's target. */
  openListed(entry: Entry, trail: Trail): ConfigFile | undefined {
    return entry.kind === "file" ? this.parsed(entry, nameOf(entry.path)) : this.open(entry.path, trail);
  }

  /** Undefined where there is no such file; the trail says why if a symlink stands there. */
  open(path: string, trail: Trail): ConfigFile | undefined {
    const target = this.tree.resolve(path);
    trail.inputs.push(path, target.path, ...target.links);
    const entry = this.tree.entries.get(target.path);
    if (target.kind === "file" && entry) return this.parsed(entry, nameOf(path));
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

  /** A look that errs towards yes, and is far quicker than parsing. It keeps no text that nothing else needs. */
  mayCallLocally(entry: Entry): boolean {
    const { contents, mayCallLocally } = entry.id ? this.shared : this.own;
    const key = entry.id ?? entry.path;
    return cached(mayCallLocally, key, () =>
      MAYBE_LOCAL_SOURCE.test(contents.get(key)?.text ?? this.tree.read(entry).toString("latin1")),
    );
  }

  private parsed(entry: Entry, name: string): ConfigFile {
    const { id, path } = entry;
    const { contents } = id ? this.shared : this.own;
    const content = cached(contents, id ?? path, (): Content => ({ text: this.tree.text(path), parsed: new Map() }));
    const copies = cached(content.parsed, name, () => new Map<string, ConfigFile>());
    return cached(copies, path, () => copies.values().next().value?.copyAt(path) ?? parse(path, name, content));
  }
}

function parse(path: string, name: string, { text }: Content): ConfigFile {
  const source = new Source(path, text ?? "");
  if (text !== undefined) return new ConfigFile(source, name);
  const [problem, remedy] = ["It is larger than 10 MB, which is the limit.", "Split it into smaller files."];
  return new ConfigFile(source, name, { outline: [], fault: { source, start: 0, problem, remedy, certain: true } });
}
