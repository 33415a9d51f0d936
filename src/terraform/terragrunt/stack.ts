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

/** Real stacks nest two or three deep, and one that names itself would never end. */
const MAX_DEPTH = 10;
const MAX_UNITS = 10_000;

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
): void {
  const shared = emptyTrail();
  if (outer) extendTrail(shared, outer.trail);
  const file = loader.files.open(childOf(from, STACK_FILE), shared);
  const scope =
    file && readLayers(directory, file, loader.files, shared, outer && (() => outer.values())).layers.at(-1)?.scope;
  for (const block of file?.body.blocks ?? []) {
    if ((block.type !== "unit" && block.type !== "stack") || units.size >= MAX_UNITS) continue;
    const [sourceAt, valuesAt] = [attributeOf(block, "source"), attributeOf(block, "values")];
    const text = textIn(sourceAt, scope);
    const place = textIn(attributeOf(block, "path"), scope) ?? block.labels[0] ?? "";
    const isBeside = textIn(attributeOf(block, "no_dot_terragrunt_stack"), scope) === "true";
    const path = joinPaths(directory, isBeside ? "." : ".terragrunt-stack", place);
    if (path.startsWith("..") || !isWithin(path, directory)) continue;

    let values: Value | undefined;
    const trail: Trail = { problems: [], gaps: [...shared.gaps], inputs: shared.inputs };
    const unit: StackUnit = {
      block,
      trail,
      values: () => (values ??= valuesAt ? valueOf(valuesAt, scope) : known(new Map())),
    };
    const address = `${block.type}.${block.labels[0]}`;
    const target = text === undefined ? undefined : targetOf(text, from);
    if (!target || !sourceAt) {
      const message = `The source of ${code(address)} (${code(describePosition(block))}) depends on a value that is not known here, so it was not read. Write it out, or review a plan.`;
      trail.gaps.push({ code: "unresolved-expression", message });
    } else if (target.kind === "local") unit.template = loader.findModule(target.path, address, sourceAt, trail);
    else unit.remote = { address, source: target, sourceAt };

    if (block.type === "stack" && unit.template !== undefined && depth < MAX_DEPTH)
      addStackUnits(units, loader, unit.template, path, unit, depth + 1);
    else units.set(path, unit);
  }
}
