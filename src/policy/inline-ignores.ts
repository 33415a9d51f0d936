// `# tflockguard:ignore RULE[,RULE] -- reason` covers its own line and the next.
import { newLineTest } from "../changes/changed-lines.js";
import { perObject } from "../common/collections.js";
import { nameOf } from "../common/paths.js";
import type { PolicyChange } from "../common/result.js";
import { code, listOf, shorten } from "../common/wording.js";
import { inRealFile, type Position, Source } from "../hcl/source.js";
import { isPipeline } from "../evidence/pipelines.js";
import { isRuleId } from "../rules/catalog.js";
import { isReadable } from "../terraform/file-names.js";
import type { Tree } from "../tree/tree.js";

export interface InlineIgnore extends Position {
  rules: string[];
  /** Without one, the comment has no effect. */
  reason: string;
}

const MARKER = "tflockguard:ignore";
const COMMENT = /(?:#|\/\/|\/\*)[ \t]*tflockguard:ignore[ \t]+([\w-]+(?:[ \t]*,[ \t]*[\w-]+)*)(?:[ \t]+--(.*))?/g;

/** By line. */
const ignoresIn = perObject((source: Source): Map<number, InlineIgnore> => {
  const matches = source.text.includes(MARKER) ? [...source.text.matchAll(COMMENT)] : [];
  return new Map(
    matches.map(({ index: start, 1: names = "", 2: rest = "" }) => {
      const rules = names.split(",").map((rule) => rule.trim());
      return [source.lineAt(start), { source, start, rules, reason: shorten(rest.replace(/\*\/.*/, "").trim(), 300) }];
    }),
  );
});

export function ignoresCovering(position: Position): InlineIgnore[] {
  const { source, start } = inRealFile(position);
  const ignores = ignoresIn(source);
  return ignores.size ? [0, 1].flatMap((above) => ignores.get(source.lineAt(start) - above) ?? []) : [];
}

/** The ignore comments that a change adds. A reviewer must see them, since they take effect at once. */
export async function addedIgnores(base: Tree, head: Tree, changed: Set<string>): Promise<PolicyChange[]> {
  const paths = [...changed].filter((path) => isReadable(nameOf(path)) || isPipeline(path, head));
  await Promise.all([base.load(paths), head.load(paths)]);
  const isNew = newLineTest(base, changed);
  return paths.flatMap((path) =>
    [...ignoresIn(new Source(path, head.text(path) ?? ""))]
      .filter(([, ignore]) => isNew(ignore))
      .map(([line, ignore]) => ({ file: path, line, message: describe(ignore) })),
  );
}

function describe({ rules, reason }: InlineIgnore): string {
  const names = listOf(rules.map(code), 10);
  const unknown = rules.filter((rule) => !isRuleId(rule));
  if (!reason)
    return `Adds an ignore of ${names} that has no effect, because it gives no reason. Add ${code("-- reason")}.`;
  return `Ignores ${names}: ${reason}${unknown.length ? ` (there is no rule ${listOf(unknown.map(code))}; check the spelling)` : ""}`;
}
