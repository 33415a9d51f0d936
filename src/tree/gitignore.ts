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
  matcher: Ignore;
  text: string;
  lines: string[];
}

/** The committed `.gitignore` files of a tree. */
export class Gitignore {
  private readonly files = new Map<string, Rules>();

  constructor(private readonly tree: Tree) {}

  /** The pattern that keeps a file out of git. The nearest `.gitignore` with an opinion decides. */
  patternFor(path: string): IgnorePattern | undefined {
    for (const directory of ancestry(parentOf(path))) {
      const file = this.tree.list(directory).get(".gitignore")?.path;
      if (file === undefined) continue;
      const rules = cached(this.files, file, () => this.read(file));
      const relative = directory === "." ? path : path.slice(directory.length + 1);
      const verdict = rules.matcher.test(relative);
      if (verdict.unignored) return undefined;
      if (!verdict.ignored) continue;
      const line = Number(verdict.rule?.mark ?? 1);
      const hidesDirectory = relative.includes("/") && rules.matcher.ignores(`${parentOf(relative)}/`);
      return { file, text: rules.text, line, pattern: rules.lines[line - 1]?.trim() ?? "", hidesDirectory };
    }
    return undefined;
  }

  private read(file: string): Rules {
    const text = this.tree.text(file) ?? "";
    const lines = text.replace(/^\ufeff/, "").split(/\r?\n/);
    const matcher = ignore({ ignorecase: false, allowRelativePaths: true });
    lines.forEach((pattern, index) => matcher.add({ pattern, mark: String(index + 1) }));
    return { matcher, text, lines };
  }
}
