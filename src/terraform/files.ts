import { cached } from "../common/collections.js";
import { nameOf } from "../common/paths.js";
import { code } from "../common/wording.js";
import { parseFile } from "../hcl/parse.js";
import { Source } from "../hcl/source.js";
import type { Attribute, Block, Fault, ParsedFile } from "../hcl/syntax.js";
import { decode } from "../tree/encoding.js";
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

/** Parsed files. One cache serves both sides of a comparison, so that an unchanged file is parsed once. */
export type FileCache = Map<string, ConfigFile>;

export class Files {
  /** Files without an object id, which cannot be told from the other side's. */
  private readonly own: FileCache = new Map();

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
      const cache = entry.id ? this.shared : this.own;
      return cached(cache, `${entry.path}\0${name}\0${entry.id}`, () => this.parse(entry, name));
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

  private parse(entry: Entry, name: string): ConfigFile {
    const bytes = this.tree.read(entry);
    if (bytes !== "too-large") return new ConfigFile(new Source(entry.path, decode(bytes)), name);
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
