// The review reads the merge commit, but GitHub puts annotations and suggestions on the pull request's own head.
import { diffArrays } from "diff";
import { cached, unique } from "../../common/collections.js";
import type { Location, Review } from "../../common/result.js";
import type { Tree } from "../../tree/tree.js";

/** Beyond this many differing lines a file counts as rewritten, and comparing it would take seconds. */
const MAX_EDITS = 5000;

export function linesOf(text: string): string[] {
  return text.replace(/\r?\n$/, "").split(/\r?\n/);
}

export class LineMap {
  private readonly maps = new Map<string, number[]>();

  private constructor(
    readonly reviewed: Tree,
    readonly shown: Tree,
  ) {}

  /** Loads the files that the review points at and that differ between the two trees. */
  static async between(reviewed: Tree, shown: Tree, { findings, policyChanges }: Review): Promise<LineMap> {
    const map = new LineMap(reviewed, shown);
    const places = [...policyChanges, ...findings.flatMap((each) => [each, ...each.related, ...each.fix])];
    const differing = unique(places.map(({ file }) => file)).filter((file) => map.differs(file));
    await reviewed.load(differing);
    await shown.load(differing);
    return map;
  }

  /** The same line in the shown tree, or the one before it if only the base branch has that line. */
  line({ file, line }: Location): number {
    if (!this.differs(file)) return line;
    const map = cached(this.maps, file, () => align(this.reviewed.text(file) ?? "", this.shown.text(file) ?? ""));
    return map[line - 1] ?? 1;
  }

  relocate(review: Review): Review {
    const move = <T extends Location>(place: T): T => ({ ...place, line: this.line(place) });
    return {
      ...review,
      findings: review.findings.map((finding) => ({ ...move(finding), related: finding.related.map(move) })),
      policyChanges: review.policyChanges.map(move),
    };
  }

  /** A file that only the base branch has keeps the lines that it has in the merge commit. */
  private differs(file: string): boolean {
    const shown = this.shown.fileAt(file);
    return shown !== undefined && shown.id !== this.reviewed.fileAt(file)?.id;
  }
}

function align(fromText: string, toText: string): number[] {
  const [from, to] = [linesOf(fromText), linesOf(toText)];
  const parts = diffArrays(from, to, { maxEditLength: MAX_EDITS });
  if (!parts) return from.map((_, index) => Math.min(index + 1, to.length));
  const map: number[] = [];
  let reached = 0;
  for (const [index, { added, removed, count }] of parts.entries()) {
    // Lines that the base branch rewrote map to the lines that they took the place of.
    const next = parts[index + 1];
    const replaced = next?.added ? next.count : 0;
    for (let offset = 1; offset <= count && !added; offset++) {
      map.push(Math.max(1, reached + (removed ? Math.min(offset, replaced) : offset)));
    }
    if (!removed) reached += count;
  }
  return map;
}
