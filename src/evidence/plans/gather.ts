import { isVersionChange } from "../../changes/providers.js";
import type { Survey, Trees } from "../../changes/survey.js";
import { UserError } from "../../common/errors.js";
import { joinPaths } from "../../common/paths.js";
import type { Gap } from "../../common/result.js";
import { code, listOf } from "../../common/wording.js";
import type { Root } from "../../terraform/repository.js";
import { type Replacement, replacementsIn } from "./blame.js";
import { OwnDoing } from "./own-doing.js";
import { readPlan } from "./read.js";

export interface PlanEvidence {
  replacements: Map<Root, Replacement[]>;
  gaps: Gap[];
}

/** Every plan is read, even for a root that did not change, so that a broken set-up shows before it matters. */
export async function gatherPlans(
  found: Survey,
  { base, head }: Trees,
  files: Record<string, string>,
): Promise<PlanEvidence> {
  const { diffs, changed } = found;
  const comparison = base && !diffs.some(({ isPreview }) => isPreview) ? { base, head, changed } : undefined;
  const evidence: PlanEvidence = { replacements: new Map(), gaps: [] };
  for (const [name, file] of Object.entries(files)) {
    const path = joinPaths(name.replaceAll("\\", "/"));
    if (!found.head.rootAt(path) && !found.base?.rootAt(path)) {
      throw new UserError(
        `A plan was given for ${code(name)}, which is not a root. Name its directory from the top of the repository, and add it to ${code("roots")} if it is not detected.`,
      );
    }
    const plan = await readPlan(file);
    const gap = (message: string): void =>
      void evidence.gaps.push({ code: "unresolved-expression", message, roots: [path] });
    if (!comparison)
      gap(`The plan of ${code(path)} was not used: only a comparison with a base has an upgrade to blame.`);
    const diff = diffs.find(({ head }) => head.path === path);
    if (!comparison || !diff?.base || !diff.providers.some(isVersionChange)) continue;

    const { replacements, strangers } = replacementsIn(
      plan,
      diff,
      new OwnDoing({ ...diff, base: diff.base }, comparison, plan.deliberate),
    );
    evidence.replacements.set(diff.head, replacements);
    if (plan.incomplete)
      gap(
        `The plan of ${code(path)} failed or covers only some resources, so it may lack replacements. Supply a complete plan.`,
      );
    if (strangers.length) {
      gap(
        `The plan of ${code(path)} replaces ${listOf(strangers.map(code))}, which that root does not declare. Make the plan from this root and this commit.`,
      );
    }
  }
  return evidence;
}
