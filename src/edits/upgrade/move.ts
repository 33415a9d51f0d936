// The edits that put one root on a version: to its own constraints and to one entry of its lock.
import type { ProviderState } from "../../changes/providers.js";
import type { Edit } from "../../common/result.js";
import { code } from "../../common/wording.js";
import { replaceRange } from "../../hcl/edits.js";
import { inRealFile } from "../../hcl/source.js";
import { rewriteConstraint } from "../../rules/support/requirement-edits.js";
import { isFullyRead } from "../../terraform/configuration.js";
import { formatConstraint, parseConstraint, type Term } from "../../terraform/constraint.js";
import { predatesSources } from "../../terraform/core.js";
import { isOwnConstraint } from "../../terraform/providers.js";
import { admits, highest, satisfies } from "../../terraform/range.js";
import type { Root } from "../../terraform/repository.js";
import type { ConstraintText } from "../../terraform/requirement.js";
import { compareVersions, type Version } from "../../terraform/version.js";
import type { HashSource } from "../lock/hashes.js";
import { entryEdit } from "../lock/text.js";
import { Declined, sentenceAt } from "../plan.js";
import { movedConstraint } from "./constraint.js";

export interface RootMove {
  root: Root;
  state: ProviderState;
  version: Version;
}

export interface MoveEdits {
  edits: Edit[];
  changes: string[];
  cautions: string[];
}

/** Why a root needs no move, or undefined if it does. */
export function whyStays({ root, state, version }: RootMove): string | undefined {
  const { need, terms, version: chosen } = state;
  if (!need && isFullyRead(root)) return "Only its lock names this provider.";
  const top = chosen ?? highest(terms);
  if (top && compareVersions(top, version) < 0) return undefined;
  if (chosen) return chosen.text === version.text ? "It is there already." : `It is on ${chosen.text}, which is later.`;
  return admits(terms, version)
    ? `It has no locked version, and its constraint admits ${version.text} already.`
    : "It has no locked version, and its constraint admits later ones.";
}

/** Throws `Declined`. */
export async function editsFor({ root, state, version }: RootMove, source: HashSource): Promise<MoveEdits> {
  const { address, need, entry } = state;
  const isPinned = state.terms.some(({ operator }) => operator === "=");
  if (version.prerelease && !isPinned)
    throw new Declined(`Only an exact pin selects a pre-release. Set ${code(`version = "${version.text}"`)} first.`);
  const dialect = predatesSources(root) ? "module" : "provider";
  const result: MoveEdits = { edits: [], changes: [], cautions: [] };
  const terms: Term[] = [];
  for (const constraint of need?.constraints ?? []) {
    const { written } = constraint;
    const text = written.text ?? "";
    const moved = isOwnConstraint(root, constraint) ? movedConstraint(text, version, dialect) : text;
    const own = parseConstraint(moved, dialect) ?? [];
    if (!own.every((term) => satisfies(term, version))) {
      const remedy = isOwnConstraint(root, constraint)
        ? "Change it, or name another version."
        : "It is a module's, so widen it there, or choose another version of the module.";
      throw new Declined(sentenceAt(written, `${code(text)} rules out ${version.text}. ${remedy}`));
    }
    terms.push(...own);
    if (moved === text) continue;
    result.edits.push(...constraintEdits(written, moved));
    result.changes.push(sentenceAt(written, `${code(text)} becomes ${code(moved)}.`));
  }

  if (!root.lock) {
    if (highest(terms)?.text !== version.text)
      result.cautions.push(
        `With no lock, ${code("init")} takes the newest release in range, which may be later than ${version.text}.`,
      );
    return result;
  }
  const { hashes, cautions } = await source.hashesFor(root, address, version.text, entry);
  const written = { address, version: version.text, constraints: formatConstraint(terms), hashes };
  // The lock comes last, so that a run which is killed between two files is taken up again by the next.
  result.edits.push(entryEdit(root.lock, written));
  result.changes.push(entry ? `The lock moves from ${entry.version.text}.` : "The lock gets an entry.");
  result.cautions.push(...cautions);
  return result;
}

/** What a Terragrunt `generate` block writes is edited there, if that line spells it out. */
function constraintEdits(written: ConstraintText, moved: string): Edit[] {
  if (!written.source.origin) return rewriteConstraint(written, moved);
  const { source, start } = inRealFile(written);
  const [line, old] = [source.lineText(start), `"${written.text}"`];
  if (line.split(old).length === 2 && line.trim() === written.source.lineText(written.start).trim()) {
    const from = source.text.indexOf(old, source.offsetOf(source.lineAt(start)));
    return [replaceRange(source, from, from + old.length, `"${moved}"`)];
  }
  const remedy = `Make it ${code(moved)} at its source, and run this again.`;
  throw new Declined(sentenceAt(written, `${code(written.text ?? "")} is put together by Terragrunt. ${remedy}`));
}
