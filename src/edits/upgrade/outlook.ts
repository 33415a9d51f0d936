// What an upgrade would do to a tree: the preview, and the roots that it is about.
import type { Survey } from "../../changes/survey.js";
import type { Review } from "../../common/result.js";
import { type Preview, previewOf } from "../../estate/preview.js";
import type { Run } from "../../net/run.js";
import { review, type ReviewTools } from "../../review.js";
import type { OpenedTrees } from "../../tree/open.js";
import { asRead, type ByRoot } from "../plan.js";
import { type RootMove, whyStays } from "./move.js";

export interface Outlook {
  trees: OpenedTrees;
  result: Review;
  moves: RootMove[];
  unchanged: ByRoot;
}

/** With `only`, no other root is looked at. */
export async function outlookOf(trees: OpenedTrees, wish: Preview, run: Run, only?: Set<string>): Promise<Outlook> {
  const preview = previewOf(wish);
  const moves: RootMove[] = [];
  const unchanged: ByRoot = new Map();
  const suppose = async (found: Survey, tools: ReviewTools): Promise<Survey> => {
    const all = await preview(
      { ...found, diffs: found.diffs.filter(({ head }) => only?.has(head.path) ?? true) },
      tools,
    );
    for (const path of all.supposed?.current ?? []) unchanged.set(path, ["It is there already."]);
    const diffs = all.diffs.flatMap((diff) => {
      const providers = diff.providers.filter(({ before: state, after }) => {
        if (!state || !after?.version) return false;
        const move = { root: diff.head, state, version: after.version };
        const reason = whyStays(move);
        if (reason) unchanged.set(diff.head.path, [reason]);
        else moves.push(move);
        return !reason;
      });
      if (providers.length) unchanged.delete(diff.head.path);
      return providers.length ? { ...diff, providers } : [];
    });
    return { ...all, diffs };
  };
  const result = await review({ ...trees, isVerbatim: true, suppose }, run);
  const roots = moves.map(({ root }) => root);
  return { trees: await asRead(trees, roots), result, moves, unchanged };
}
