import ignore, { type Ignore } from "ignore";
import { cached } from "../common/collections.js";
import { ancestry, parentOf } from "../common/paths.js";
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

interface Rules {
  text: string;
  lines: string[];
  /** For each line, a piece that any path it matches must hold. */
  musts: string[];
  /** By the lines that they are made of. */
  matchers: Map<string, Ignore>;
}

/** The committed `.gitignore` files of a tree. */
export class Gitignore {
  private readonly patterns = new Map<string, IgnorePattern>();
  private readonly files = new Map<string, Rules>();

  constructor(private readonly tree: Tree) {}

  /** The pattern that keeps a file out of git. The nearest `.gitignore` with an opinion decides. */
  patternFor(path: string): IgnorePattern | undefined {
    for (const directory of ancestry(parentOf(path))) {
      const file = this.tree.list(directory).get(".gitignore")?.path;
      if (file === undefined) continue;
      const rules = cached(this.files, file, () => this.read(file));
      const relative = directory === "." ? path : path.slice(directory.length + 1);
      const matcher = matcherFor(rules, relative);
      const verdict = matcher.test(relative);
      if (verdict.unignored) return undefined;
      if (!verdict.ignored) continue;
      const line = Number(verdict.rule?.mark ?? 1);
      const hidesDirectory = relative.includes("/") && matcher.ignores(`${parentOf(relative)}/`);
      const pattern = rules.lines[line - 1]?.trim() ?? "";
      return cached(this.patterns, `${line} ${hidesDirectory} ${file}`, () => ({
        file,
        text: rules.text,
        line,
        pattern,
        hidesDirectory,
      }));
    }
    return undefined;
  }

  private read(file: string): Rules {
    const text = this.tree.text(file) ?? "";
    const lines = text.replace(/^\ufeff/, "").split(/\r?\n/);
    const musts = lines.map((line) => /[\w.-]{2,}/.exec(line.replace(/[[\\].*/, ""))?.[0] ?? "");
    return { text, lines, musts, matchers: new Map() };
  }
}

/** Trying every pattern on every directory above every root is slow, and few patterns could match at all. */
function matcherFor({ lines, musts, matchers }: Rules, path: string): Ignore {
  const indexes = [...lines.keys()].filter((index) => lines[index] && path.includes(musts[index] ?? ""));
  return cached(matchers, indexes.join(), () => {
    const matcher = ignore({ ignorecase: false, allowRelativePaths: true });
    for (const index of indexes) matcher.add({ pattern: lines[index] ?? "", mark: String(index + 1) });
    return matcher;
  });
}
