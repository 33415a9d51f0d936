import { cached } from "../common/collections.js";
import { inRealFile, type Position } from "../hcl/source.js";
import type { Tree } from "../tree/tree.js";

/** Tells whether a line of the head is new: the file now holds that text more often than it did. */
export function newLineTest(base: Tree, changed: Set<string>): (position: Position) => boolean {
  const surplusByFile = new Map<string, Map<string, number>>();
  return (position) => {
    const { source, start } = inRealFile(position);
    if (!changed.has(source.path)) return false;
    const surplus = cached(surplusByFile, source.path, () => {
      const counts = new Map<string, number>();
      const tally = (text: string, step: number): void => {
        for (const line of text.split("\n")) counts.set(line.trim(), (counts.get(line.trim()) ?? 0) + step);
      };
      tally(source.text, 1);
      tally(base.text(source.path) ?? "", -1);
      return counts;
    });
    return (surplus.get(source.lineText(start).trim()) ?? 0) > 0;
  };
}
