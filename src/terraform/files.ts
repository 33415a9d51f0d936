import { cached } from "../common/collections.js";
import { nameOf } from "../common/paths.js";
import { code } from "../common/wording.js";
import { parseFile } from "../hcl/parse.js";
import { Source } from "../hcl/source.js";
import type { Attribute, Block, Fault, ParsedFile } from "../hcl/syntax.js";

import type { Entry } from "../tree/source.js";
import type { Tree } from "../tree/tree.js";
import type { Trail } from "./problem.js";

/** The arguments that decide which providers and modules a block needs. */
const OUTLINE = new Set(["provider", "source", "version", "alias", "to"]);
const OUTSIDE_OUTLINE = new Set(["variable", "output", "locals", "moved", "removed"]);
const NONE: never[] = [];

/** A parsed file that keeps only its outline. Bodies are read again for the few files where they matter. */
export class ConfigFile {
  readonly outline: Block[];
  readonly fault?: Fault;
  readonly legacyAt?: number;
  readonly modern: boolean;
  private parsed?: ParsedFile;

  constructor(
    readonly source: Source,
    /** The name that the engine sees, which is a symlink's own. */
    readonly name: string,
    fault?: Fault,
  ) {
    const file = parseFile(source, name);
    this.outline = outlineOf(file.blocks);
    this.fault = fault ?? file.fault;
    this.legacyAt = file.legacyAt;
    this.modern = file.modern;
  }

  get body(): ParsedFile {
    return (this.parsed ??= parseFile(this.source, this.name));
  }
}

function outlineOf(blocks: Block[]): Block[] {
  const kept = blocks.filter(({ type }) => !OUTSIDE_OUTLINE.has(type));
  for (const block of kept) {
    if (block.type === "terraform" || block.type === "run") continue;
    const attributes: Attribute[] = block.attributes.filter(({ name }) => OUTLINE.has(name));
    block.attributes = attributes.length ? attributes : NONE;
    block.blocks = block.type === "check" ? outlineOf(block.blocks) : NONE;
  }
  return kept;
}

/** What is known of files by their object id. It serves both sides of a comparison, and copies within one side. */
export class FileCache {
  readonly parsed = new Map<string, ConfigFile>();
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
    return this.tree.list(directory).map(({ path }) => nameOf(path));
  }

  /** Undefined where there is no such file; the trail says why if a symlink stands there. */
  open(path: string, trail: Trail): ConfigFile | undefined {
    const target = this.tree.resolve(path);
    for (const input of [path, target.path, ...target.links]) trail.inputs.add(input);
    const entry = this.tree.entries.get(target.path);
    if (target.kind === "file" && entry) {
      const name = nameOf(path);
      return cached(this.cacheFor(entry).parsed, `${entry.id}${path}\0${target.links.length ? entry.path : ""}`, () =>
        this.parse(entry, name),
      );
    }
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
