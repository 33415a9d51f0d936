// What a module's `terraform` blocks say.
import { concatMap, repeats } from "../common/collections.js";
import type { Engine } from "../common/result.js";
import { code } from "../common/wording.js";
import { expressionOf } from "../hcl/expression.js";
import { describePosition } from "../hcl/source.js";
import { attributeOf, type Block, blocksOf } from "../hcl/syntax.js";
import type { ConfigFile } from "./config-file.js";
import { splitOverrides } from "./overrides.js";
import type { Problem, Trail } from "./problem.js";
import { type ConstraintText, decodeConstraint, decodeRequirement, type Requirement } from "./requirement.js";

export interface TerraformSettings {
  settings: Block[];
  backend?: Block;
  coreConstraints: ConstraintText[];
  /** By local name. */
  requirements: Map<string, Requirement>;
}

const REQUIREMENTS = "required_providers";

export function readSettings(files: ConfigFile[], engine: Engine, trail: Trail): TerraformSettings {
  const [ownFiles, overrideFiles] = splitOverrides(files);
  const own = blocksIn(ownFiles, "terraform");
  const overrides = blocksIn(overrideFiles, "terraform");
  const settings = own.concat(overrides);
  const overriding = coreConstraintsIn(overrides, trail).at(-1);
  const entries = concatMap(requirementBlocks(settings), ({ attributes }) => attributes);
  for (const problem of misplacedRequirements(blocksIn(files, REQUIREMENTS), own)) trail.problems.push(problem);
  return {
    settings,
    backend: concatMap(settings, ({ blocks }) => blocks).findLast(({ type }) => type === "backend" || type === "cloud"),
    coreConstraints: overriding
      ? [overriding]
      : coreConstraintsIn(own, trail).concat(compatibility(files, engine, trail)),
    // A later entry replaces the whole of an earlier one, so an override that leaves out the source loses it.
    requirements: new Map(entries.map((entry) => [entry.name, decodeRequirement(entry, engine, trail)])),
  };
}

function blocksIn(files: ConfigFile[], type: string): Block[] {
  return concatMap(files, ({ outline }) => outline).filter((block) => block.type === type);
}

function coreConstraintsIn(settings: Block[], trail: Trail): ConstraintText[] {
  return settings
    .map((block) => attributeOf(block, "required_version"))
    .map((version) => version && decodeConstraint(version, expressionOf(version), version.name, trail))
    .filter((constraint) => constraint !== undefined);
}

/** From OpenTofu 1.12, `language { compatible_with { opentofu = … } }` takes the place of `required_version`. */
function compatibility(files: ConfigFile[], engine: Engine, trail: Trail): ConstraintText[] {
  return (engine === "opentofu" ? blocksIn(files, "language") : [])
    .flatMap((block) => blocksOf(block, "compatible_with"))
    .flatMap((block) => attributeOf(block, engine) ?? [])
    .flatMap((version) => decodeConstraint(version, expressionOf(version), "required_version", trail) ?? []);
}

function requirementBlocks(settings: Block[]): Block[] {
  return concatMap(settings, (block) => blocksOf(block, REQUIREMENTS));
}

/** Constraints that look as if they were in force, and that `init` rejects. */
function* misplacedRequirements(topLevel: Block[], settings: Block[]): Generator<Problem> {
  for (const at of [...topLevel, ...settings.flatMap((block) => attributeOf(block, REQUIREMENTS) ?? [])]) {
    const remedy = `Write it as ${code(`terraform { ${REQUIREMENTS} { … } }`)}.`;
    yield { at, subject: REQUIREMENTS, problem: `${code(REQUIREMENTS)} is not valid in this form.`, remedy, since: 12 };
  }
  const blocks = requirementBlocks(settings);
  for (const block of blocks) {
    if (blocks[0] && block !== blocks[0]) {
      const problem = `A module may have one ${code(REQUIREMENTS)} block, and there is another at ${code(describePosition(blocks[0]))}.`;
      yield { at: block, subject: REQUIREMENTS, problem, remedy: "Merge the two.", since: 13 };
    }
    for (const at of block.blocks) {
      yield {
        at,
        subject: at.type,
        problem: `${code(at.type)} is written as a block.`,
        remedy: `Write ${code(`${at.type} = { … }`)}.`,
      };
    }
    for (const at of repeats(block.attributes, ({ name }) => name)) {
      yield { at, subject: at.name, problem: `${code(at.name)} is required twice.`, remedy: "Keep one entry." };
    }
  }
}
