import ignore, { type Ignore } from "ignore";
import { cached } from "../common/collections.js";
import { ancestry, childOf, nameOf, parentOf } from "../common/paths.js";
import type { Tree } from "./tree.js";

export interface IgnorePattern {
  file: string;
  /** The whole of that file. */
  text: string;
  line: number;
  pattern: string;
  /** It excludes a directory above the file, which no later line can undo. */
  hidesDirectory: boolean;
}

interface Line {
  number: number;
  pattern: string;
  /** A piece that any path it matches must hold. */
  must: string;
  /** It holds no slash that ties it to a place. */
  matchesAnywhere: boolean;
}

interface IgnoreFile {
  text: string;
  lines: Line[];
  /** A name that each of its patterns for Terraform files would match. */
  hidden: string[];
}

/** The committed `.gitignore` files of a tree. */
export class Gitignore {
  private readonly files = new Map<string, IgnoreFile>();
  private readonly matchers = new Map<string, Ignore>();
  private readonly patterns = new Map<string, IgnorePattern>();

  constructor(private readonly tree: Tree) {}

  /** The pattern that keeps a file out of git. The nearest `.gitignore` with an opinion decides. */
  patternFor(path: string): IgnorePattern | undefined {
    for (const directory of ancestry(parentOf(path))) {
      const file = this.tree.list(directory).get(".gitignore")?.path;
      if (file === undefined) continue;
      const { text, lines } = cached(this.files, file, () => this.read(file));
      const [candidates, subject] = narrow(lines, directory === "." ? path : path.slice(directory.length + 1));
      const matcher = cached(this.matchers, `${candidates.map(({ number }) => number).join()} ${file}`, () =>
        matcherOf(candidates),
      );
      const { ignored, unignored, rule } = matcher.test(subject);
      if (unignored) return undefined;
      if (!ignored) continue;
      const line = Number(rule?.mark ?? 1);
      const pattern = candidates.find(({ number }) => number === line)?.pattern.trim() ?? "";
      const hidesDirectory = subject.includes("/") && matcher.ignores(`${parentOf(subject)}/`);
      return cached(this.patterns, `${line} ${hidesDirectory} ${file}`, () => ({
        file,
        text,
        line,
        pattern,
        hidesDirectory,
      }));
    }
    return undefined;
  }

  /** A pattern that would keep Terraform files other than overrides out of this directory, as a generator's are. */
  hidingConfiguration(directory: string): IgnorePattern | undefined {
    for (const above of ancestry(directory)) {
      const file = this.tree.list(above).get(".gitignore")?.path;
      for (const name of file === undefined ? [] : cached(this.files, file, () => this.read(file)).hidden) {
        const found = this.patternFor(childOf(directory, name));
        if (found && !found.hidesDirectory) return found;
      }
    }
    return undefined;
  }

  private read(file: string): IgnoreFile {
    const text = this.tree.text(file) ?? "";
    const lines = text
      .replace(/^\ufeff/, "")
      .split(/\r?\n/)
      .map((pattern, index) => ({
        number: index + 1,
        pattern,
        must: /[\w.-]{2,}\/?/.exec(pattern.replace(/[[\\].*/, ""))?.[0] ?? "",
        matchesAnywhere: !/\/./.test(pattern.replace(/^!?\*\*\//, "")),
      }));
    const patterns = lines.filter(({ pattern }) => pattern.trim() && !pattern.startsWith("#"));
    const hidden = patterns
      .map(({ pattern }) => nameOf(pattern.trim()).replace(/\*+/g, "x"))
      .filter((name) => /^[^!.].*\.(tf|tofu)(\.json)?$/.test(name) && !name.includes("override"));
    return { text, lines: patterns, hidden };
  }
}

/**
 * Trying every pattern on every directory above every root is slow. Few patterns could match a path at all, and if
 * none of those could match a directory in it, its name alone gives the same answer.
 */
function narrow(lines: Line[], path: string): [candidates: Line[], subject: string] {
  const candidates = lines.filter(({ must }) => path.includes(must));
  const directory = `${parentOf(path)}/`;
  const isByName = candidates.every(({ must, matchesAnywhere }) => matchesAnywhere && !directory.includes(must));
  return [candidates, isByName ? nameOf(path) : path];
}

function matcherOf(lines: Line[]): Ignore {
  const matcher = ignore({ ignorecase: false, allowRelativePaths: true });
  for (const { pattern, number } of lines) matcher.add({ pattern, mark: String(number) });
  return matcher;
}
