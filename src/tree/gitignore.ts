import ignore, { type Ignore } from "ignore";
import { cached } from "../common/collections.js";
import { ancestry, childOf, parentOf } from "../common/paths.js";
import type { Tree } from "./tree.js";

export interface IgnorePattern {
  file: string;
  line: number;
  pattern: string;
}

/** The committed `.gitignore` files of a tree. */
export class Gitignore {
  private readonly files = new Map<string, { matcher: Ignore; lines: string[] } | undefined>();

  constructor(private readonly tree: Tree) {}

  /** The pattern that keeps a file out of git. The nearest `.gitignore` with an opinion decides. */
  patternFor(path: string): IgnorePattern | undefined {
    for (const directory of ancestry(parentOf(path))) {
      const file = childOf(directory, ".gitignore");
      const rules = this.tree.entries.has(file) ? cached(this.files, file, () => this.read(file)) : undefined;
      const verdict = rules?.matcher.test(directory === "." ? path : path.slice(directory.length + 1));
      if (verdict?.unignored) return undefined;
      if (!verdict?.ignored) continue;
      const line = Number(verdict.rule?.mark ?? 1);
      return { file, line, pattern: rules?.lines[line - 1]?.trim() ?? "" };
    }
    return undefined;
  }

  private read(file: string): { matcher: Ignore; lines: string[] } {
    const lines = (this.tree.text(file) ?? "").replace(/^\ufeff/, "").split(/\r?\n/);
    const matcher = ignore({ ignorecase: false, allowRelativePaths: true });
    lines.forEach((pattern, index) => matcher.add({ pattern, mark: String(index + 1) }));
    return { matcher, lines };
  }
}
