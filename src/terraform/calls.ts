import { joinPaths } from "../common/paths.js";
import { code } from "../common/wording.js";
import { valueOf } from "../hcl/evaluator/evaluate.js";
import { expressionOf } from "../hcl/expression.js";
import { describePosition, type Position } from "../hcl/source.js";
import { type Attribute, attributeOf, type Block } from "../hcl/syntax.js";
import { asText, known, type Value } from "../hcl/value.js";
import { parseModuleSource } from "./module-source.js";
import type { ModuleUse } from "./module-use.js";
import type { Trail } from "./problem.js";
import { isRemote, type RemoteCall } from "./remote-call.js";
import { UNRESOLVED } from "./requirement.js";
import { scopeOf } from "./scope.js";

type CallTarget = { directory: string } | { remote: RemoteCall } | undefined;

/** Where a `module` block leads. Undefined means that it cannot be followed, and the trail says why. */
export function resolveCall(block: Block, caller: ModuleUse, trail: Trail): CallTarget {
  const { loader, module } = caller;
  const sourceAt = attributeOf(block, "source");
  // The module block of a test's `run` has no name.
  const subject = `module.${block.labels[0] ?? "test"}`;
  const reject = (at: Position, problem: string, remedy: string): undefined =>
    void trail.problems.push({ at, subject, problem, remedy });
  const unresolved = (at: Position, what: string): undefined => {
    const message = `The ${what} of ${code(subject)} (${code(describePosition(at))}) depends on a value that is not known here, so it was not checked. Set that value in ${code("terraform.tfvars")}, or review a plan.`;
    return void trail.gaps.push({ code: "unresolved-expression", message });
  };
  if (!sourceAt) return reject(block, `${code(subject)} has no source.`, `Add ${code("source")}.`);
  const text = asText(valueIn(sourceAt, caller));
  if (text === undefined || text.includes(UNRESOLVED)) return unresolved(sourceAt, "source");

  const source = parseModuleSource(text);
  const versionAt = attributeOf(block, "version");
  const value = versionAt && valueIn(versionAt, caller);
  const isDirectory = (): boolean => loader.tree.resolve(joinPaths(module.directory, text)).kind === "directory";
  if (source.kind === "invalid") {
    const problem = `The source of ${code(subject)} is not a module address.`;
    const remedy = `Since Terraform 0.12 a local path starts with ${code("./")}. Add that, or give a registry or git address.`;
    if (!isDirectory()) return reject(sourceAt, problem, remedy);
    trail.problems.push({ at: sourceAt, subject, problem, remedy, since: 12, showsLegacy: true });
  } else if (source.kind !== "registry" && versionAt && value?.is === "known") {
    const problem = `${code(subject)} has a version, which only a registry module may have.`;
    const remedy = `Remove it. A git source takes ${code("?ref=")}.`;
    trail.problems.push({ at: versionAt, subject, problem, remedy, since: 12 });
  }
  if (source.kind === "local" || source.kind === "invalid") {
    const path = joinPaths(module.directory, source.kind === "local" ? source.path : text);
    const directory = loader.findModule(path, subject, sourceAt, trail);
    return directory === undefined ? undefined : { directory };
  }
  const version = versionAt && value && value.is !== "null" ? { at: versionAt, text: asText(value) } : undefined;
  if (version && version.text === undefined) unresolved(version.at, "version");
  const within = isRemote(sourceAt) ? caller.remote : undefined;
  return { remote: { address: caller.prefix + subject, source, sourceAt, version, within } };
}

/** Nearly every source is a plain string, for which no scope has to be made. */
function valueIn(attribute: Attribute, use: ModuleUse): Value {
  const expression = expressionOf(attribute);
  return expression.kind === "literal" && typeof expression.value === "string"
    ? known(expression.value)
    : valueOf(attribute, scopeOf(use));
}
