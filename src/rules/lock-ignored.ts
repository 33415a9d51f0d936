import { parentOf } from "../common/paths.js";
import { pathWord, shellLine } from "../common/shell.js";
import { perObject } from "../common/collections.js";
import type { Edit } from "../common/result.js";
import { code } from "../common/wording.js";
import { insertAfterLine, removeRange } from "../hcl/edits.js";
import { type Position, Source } from "../hcl/source.js";
import { LOCK_FILE } from "../terraform/file-names.js";
import type { IgnorePattern } from "../tree/gitignore.js";
import type { Hit, RootRule } from "./rule.js";
import { lacksLock } from "./support/roots.js";

export const lockIgnored: RootRule = function* (root, { standards }, base) {
  if (standards.lockFiles === "optional" || !lacksLock(root) || !root.ignoredBy || root.oldCore || base?.lock) return;
  yield hitOn(root.ignoredBy);
};

/** One pattern may serve thousands of roots. */
const hitOn = perObject(({ file, text, line, pattern, hidesDirectory }: IgnorePattern): Hit => {
  const source = new Source(file, text);
  const at = { source, start: source.offsetOf(line) };
  const isOnlyForLocks = /\.lock\.hcl\*?$/.test(pattern);
  const edit = isOnlyForLocks || hidesDirectory ? "Remove this line" : `Add ${code(`!${LOCK_FILE}`)} after this line`;
  return {
    at,
    subject: pattern,
    title: `${code(pattern)} keeps lock files out of git`,
    problem: `The pattern ${code(pattern)} keeps ${code(LOCK_FILE)} out of git, so each machine chooses its own provider versions.`,
    remedy: `${edit}, run ${code(shellLine(["tflockguard", "lock", pathWord(parentOf(file))]))}, or ${code("providers lock")} in each root, and commit the locks. If you pin versions and commit no locks on purpose, set ${code("lock-files: optional")} in ${code(".tflockguard.yml")}.`,
    fix: () =>
      hidesDirectory ? [] : [isOnlyForLocks ? removeLine(at) : insertAfterLine(source, at.start, [`!${LOCK_FILE}`])],
  };
});

function removeLine({ source, start }: Position): Edit {
  const from = source.text.indexOf(source.lineText(start), start);
  return removeRange(source, from, from + source.lineText(start).length);
}
