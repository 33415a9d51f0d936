import { posix } from "node:path";
import type { RootDiff } from "../../changes/diff.js";
import type { ProviderChange } from "../../changes/providers.js";
import type { Survey, Trees } from "../../changes/survey.js";
import { UserError } from "../../common/errors.js";
import type { Gap } from "../../common/result.js";
import { code, listOf } from "../../common/wording.js";
import type { Position } from "../../hcl/source.js";
import { shortName, typeOf } from "../../terraform/provider-address.js";
import { highest } from "../../terraform/range.js";
import type { Root } from "../../terraform/repository.js";
import { Edits, type Frame } from "./edits.js";
import type { Loss, Plan } from "./plan.js";
import { readPlan } from "./read.js";

/** A resource that a plan replaces or destroys, where a provider's new version is the only cause in sight. */
export interface Replacement {
  loss: Loss;
  change: ProviderChange;
  /** The resource, or the call of the remote module that holds it. */
  at: Position;
  /** Its address from the module of `at`. */
  local: string;
}

export interface PlanEvidence {
  replacements: Map<Root, Replacement[]>;
  gaps: Gap[];
}

/** Every plan is read, even for a root that did not change, so that a broken set-up shows before it matters. */
export async function gatherPlans(
  found: Survey,
  { base, head, preview }: Trees,
  files: Record<string, string>,
): Promise<PlanEvidence> {
  const { diffs, changed } = found;
  const comparison = base && !preview ? { base, head, changed } : undefined;
  const evidence: PlanEvidence = { replacements: new Map(), gaps: [] };
  for (const [name, file] of Object.entries(files)) {
    const path = posix.normalize(name.replaceAll("\\", "/")).replace(/(.)\/$/, "$1");
    if (found.head && !found.head.rootAt(path) && !found.base?.rootAt(path)) {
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
      new Edits({ ...diff, base: diff.base }, comparison, plan.deliberate),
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

/** A range that gets another upper bound selects another version too. */
function isVersionChange({ move, before, after }: ProviderChange): boolean {
  if (move || !before || !after) return move !== undefined;
  const [from, to] = [before, after].map(({ version, terms }) => (version ?? highest(terms))?.text);
  return from !== to && !after.entry;
}

function replacementsIn(
  plan: Plan,
  { base, head, providers }: RootDiff,
  edits: Edits,
): { replacements: Replacement[]; strangers: string[] } {
  const [replacements, strangers]: [Replacement[], string[]] = [[], []];
  const [top] = head.modules;
  if (!top) return { replacements, strangers };
  for (const loss of plan.losses) {
    const { frame, local } = descend({ prefix: "", head: top, base: base?.modules[0] }, loss.address, edits);
    const call = /^module\.[^.]+/.exec(local)?.[0];
    const block = edits.block(frame.head, call ?? local);
    // A Terragrunt unit whose source is remote has no block for anything.
    const at = block ?? (head.unit && head.unit.moduleDirectory === undefined ? head.unit.at : undefined);
    if (!at) {
      if (loss.action === "replace") strangers.push(loss.address);
      continue;
    }
    const { provider } = loss;
    const change = providers.find(
      ({ address }) => shortName(address) === shortName(provider) || typeOf(address) === provider,
    );
    if (!change || !isVersionChange(change)) continue;

    const causes =
      loss.action === "destroy" ? ["count", "for_each"] : loss.arguments.map((path) => path.replace(/\..*/, ""));
    const isEdited = block
      ? edits.touch(frame, call ?? local, call || !causes.length ? undefined : causes)
      : edits.touchUnitInputs();
    if (isEdited || (loss.action === "destroy" && edits.touchInstances(frame))) continue;
    replacements.push({ loss, change, at, local });
  }
  return { replacements, strangers };
}

/** Follows an address into local modules as far as they go. */
function descend(frame: Frame, address: string, edits: Edits): { frame: Frame; local: string } {
  const [, name, rest = ""] = /^module\.([^.]+)\.(.*)/.exec(address) ?? [];
  const child = name === undefined ? undefined : edits.enter(frame, name);
  return child ? descend(child, rest, edits) : { frame, local: address };
}
