// The units that a terragrunt.stack.hcl generates.
import { childOf, isWithin, joinPaths } from "../../common/paths.js";
import { code } from "../../common/wording.js";
import { textIn, valueOf } from "../../hcl/evaluator/evaluate.js";
import { describePosition } from "../../hcl/source.js";
import { attributeOf, type Block } from "../../hcl/syntax.js";
import { known, type Value } from "../../hcl/value.js";
import { STACK_FILE } from "../file-names.js";
import type { Loader } from "../loader.js";
import { emptyTrail, extendTrail, type Trail } from "../problem.js";
import type { RemoteCall } from "../remote-call.js";
import { readLayers } from "./config.js";
import { targetOf } from "./source.js";

const GENERATED = ".terragrunt-stack";
/** Real stacks nest two or three deep, and one that names itself would never end. */
const MAX_DEPTH = 10;
/** Of `unit` and `stack` blocks, in one stack and all that it nests. */
const MAX_BLOCKS = 10_000;

/** A unit that is in no directory until Terragrunt copies it there. */
export interface StackUnit {
  block: Block;
  /** The local directory that it is copied from. */
  template?: string;
  remote?: RemoteCall;
  values(): Value;
  /** What was read to find it, and why its source cannot be, if so. */
  trail: Trail;
}

/** Adds the units of the stack in `from`, by the directory that each runs in, as if the file lay in `directory`. */
export function addStackUnits(
  units: Map<string, StackUnit>,
  loader: Loader,
  from: string,
  directory = from,
  outer?: StackUnit,
  depth = 0,
  seen = { blocks: 0 },
): void {
  const shared = emptyTrail();
  if (outer) extendTrail(shared, outer.trail);
  const file = loader.files.open(childOf(from, STACK_FILE), shared);
  const scope =
    file && readLayers(directory, file, loader.files, shared, outer && (() => outer.values())).layers.at(-1)?.scope;
  for (const block of file?.body.blocks ?? []) {
    if (block.type !== "unit" && block.type !== "stack") continue;
    // The first block past the limit stands for the rest, in a gap.
    if (seen.blocks++ > MAX_BLOCKS) return;
    const [sourceAt, valuesAt] = [attributeOf(block, "source"), attributeOf(block, "values")];
    const text = textIn(sourceAt, scope);
    const place = textIn(attributeOf(block, "path"), scope) ?? block.labels[0] ?? "";
    const isBeside = textIn(attributeOf(block, "no_dot_terragrunt_stack"), scope) === "true";
    const written = joinPaths(directory, isBeside ? "." : GENERATED, place);
    // It could otherwise take the place of any root in the repository.
    const isAstray = written.startsWith("..") || !isWithin(written, directory);
    const path = isAstray ? joinPaths(directory, GENERATED, `${block.type}-${seen.blocks}`) : written;

    let values: Value | undefined;
    const trail: Trail = { problems: [], gaps: [...shared.gaps], inputs: shared.inputs };
    const unit: StackUnit = {
      block,
      trail,
      values: () => (values ??= valuesAt ? valueOf(valuesAt, scope) : known(new Map())),
    };
    const address = `${block.type}.${block.labels[0]}`;
    const target = text === undefined ? undefined : targetOf(text, from);
    const unread = (message: string): unknown => trail.gaps.push({ code: "unresolved-expression", message });
    const named = `${code(address)} (${code(describePosition(block))})`;
    if (seen.blocks > MAX_BLOCKS)
      unread(
        `The stack has more than ${MAX_BLOCKS} units and stacks, which is the limit, so ${named} and those after it were not read. Split it, or review a plan.`,
      );
    else if (isAstray) unread(`The path of ${named} leaves its stack's directory, so it was not read. Review a plan.`);
    else if (!target || !sourceAt)
      unread(
        `The source of ${named} depends on a value that is not known here, so it was not read. Write it out, or review a plan.`,
      );
    else if (target.kind === "local") unit.template = loader.findModule(target.path, address, sourceAt, trail);
    else unit.remote = { address, source: target, sourceAt };

    if (block.type === "stack" && unit.template !== undefined && depth < MAX_DEPTH)
      addStackUnits(units, loader, unit.template, path, unit, depth + 1, seen);
    else units.set(path, unit);
  }
}
