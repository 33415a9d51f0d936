import { cached } from "../common/collections.js";
import { nameOf } from "../common/paths.js";
import { code } from "../common/wording.js";
import { Source } from "../hcl/source.js";
import { attributeOf, type Block } from "../hcl/syntax.js";
import type { Entry } from "../tree/source.js";
import type { Tree } from "../tree/tree.js";
import { ConfigFile } from "./config-file.js";
import { isReadable } from "./file-names.js";
import type { Trail } from "./problem.js";

/** What is known of files by their object id. It serves both sides of a comparison, and copies within one side. */
export class FileCache {
  /** `isVerbatim`: go by path alone. Git's filters can make two files of one id differ on disk, and edits need the bytes. */
  constructor(readonly isVerbatim = false) {}

  /** The first file that was parsed with each content. */
  readonly originals = new Map<string, ConfigFile>();
  readonly mayCallLocally = new Map<string, boolean>();
  readonly mayOpenFiles = new Map<string, boolean>();
}

/** Any `source` but a plain string that starts like a remote or provider address. */
const MAYBE_LOCAL_SOURCE =
  /\bsource"?\s*(?:\/\*|[=:]\s*(?!\s|"(?:[\w-]+\/[\w-]+(?:\/\w+(?:\/\/[^"$\n]*)?)?"|\w+::|[\w-]+[.@][^"$\n]*")))/;

export const MAY_OPEN_FILES = /\b(?:template)?file\w*\(/;

export class Files {
  /** For files without an object id, which go by their path and so cannot be told from the other side's. */
  private readonly own = new FileCache();
  private readonly opened = new Map<Entry, ConfigFile>();

  /** The files that were asked for with `text` and must be loaded first. Those of Terraform's own kinds always are. */
  readonly wanted = new Set<string>();
  private readonly loaded = new Set<string>();

  /** `prefix` goes in front of each path of a remote package. */
  constructor(
    readonly tree: Tree,
    private readonly shared: FileCache,
    readonly prefix: string,
  ) {}

  /** Any file's text, as `file()` reads it. Undefined also where it is not loaded yet. */
  text(path: string, inputs: string[]): string | undefined {
    const target = this.tree.resolve(path);
    inputs.push(this.prefix + path, ...[target.path, ...target.links].map((each) => this.prefix + each));
    if (target.kind !== "file") return undefined;
    if (this.prefix || isReadable(nameOf(path)) || this.loaded.has(path)) return this.tree.text(path);
    return void this.wanted.add(path);
  }

  /** Says whether there was anything to load, in which case values that came out unknown may now be known. */
  async loadWanted(): Promise<boolean> {
    const paths = [...this.wanted];
    if (!paths.length) return false;
    this.wanted.clear();
    await this.tree.load(paths);
    for (const path of paths) this.loaded.add(path);
    return true;
  }

  /** The names in a directory that pass a test. */
  names(directory: string, isWanted: (name: string) => boolean): string[] {
    const names: string[] = [];
    this.tree.list(directory).forEach((_, name) => isWanted(name) && names.push(name));
    return names;
  }

  /** A file of a directory whose listing is on the trail already, which covers all but a symlink's target. */
  openListed(entry: Entry, trail: Trail): ConfigFile | undefined {
    return entry.kind === "file" ? this.parsed(entry, nameOf(entry.path)) : this.open(entry.path, trail);
  }

  /** Undefined where there is no such file; the trail says why if a symlink stands there. */
  open(path: string, trail: Trail): ConfigFile | undefined {
    const target = this.tree.resolve(path);
    if (!this.prefix) trail.inputs.push(path, target.path, ...target.links);
    const entry = this.tree.entryAt(target.path);
    if (target.kind === "file" && entry) return this.parsed(entry, nameOf(path));
    if (!target.links.includes(path) || target.kind === "directory") return undefined;
    if (this.prefix) {
      const message = `${code(this.prefix + path)} is a symlink to no file of its package, so it was not read. Review a plan.`;
      trail.gaps.push({ code: "remote-module", message });
    } else if (target.kind === "outside") {
      const message = `${code(path)} is a symlink that leaves the repository, so it was not read. Commit the file itself.`;
      trail.gaps.push({
        code: "outside-repository",
        message,
        inBrief: "a link leaves the repository; commit the file",
      });
    } else if (this.tree.isInSubmodule(target.path)) {
      const message = `${code(path)} links into a git submodule that is not checked out. Check out submodules to have it read.`;
      trail.gaps.push({ code: "remote-module", message, inBrief: "a git submodule is absent; check it out" });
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
    const { originals, mayCallLocally } = entry.id ? this.shared : this.own;
    const key = entry.id ?? entry.path;
    return (
      originals.get(key)?.outline.some(isMaybeLocalCall) ??
      cached(mayCallLocally, key, () => MAYBE_LOCAL_SOURCE.test(this.tree.read(entry) ?? ""))
    );
  }

  mayOpenFiles(entry: Entry): boolean {
    const { mayOpenFiles } = entry.id ? this.shared : this.own;
    return cached(mayOpenFiles, entry.id ?? entry.path, () => MAY_OPEN_FILES.test(this.tree.read(entry) ?? ""));
  }

  private parsed(entry: Entry, name: string): ConfigFile {
    const known = this.opened.get(entry);
    if (known?.name === name) return known;
    const id = this.shared.isVerbatim ? undefined : entry.id;
    const path = this.prefix + entry.path;
    const { originals } = id ? this.shared : this.own;
    // The name decides only whether and how the content is read as JSON.
    const key = (id ?? path) + (name.endsWith(".json") ? `\0${name}` : "");
    const original = cached(originals, key, () => parse(path, name, this.tree.read(entry)));
    const file = original.at(path, name);
    if (file !== original) this.opened.set(entry, file);
    return file;
  }
}

function isMaybeLocalCall(block: Block): boolean {
  const at = block.type === "module" ? attributeOf(block, "source") : undefined;
  return at !== undefined && MAYBE_LOCAL_SOURCE.test(at.source.text.slice(at.start, at.end));
}

function parse(path: string, name: string, text: string | undefined): ConfigFile {
  const source = new Source(path, text ?? "");
  if (text !== undefined) return new ConfigFile(source, name);
  const [problem, remedy] = ["It is larger than 10 MB, which is the limit.", "Split it into smaller files."];
  return new ConfigFile(source, name, { outline: [], fault: { source, start: 0, problem, remedy, certain: true } });
}
