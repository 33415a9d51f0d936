// The module that a unit's `source` names.
import { code } from "../../common/wording.js";
import { evaluate, type Scope } from "../../hcl/evaluator/evaluate.js";
import { type Expression, expressionOf } from "../../hcl/expression.js";
import { describePosition, type Source } from "../../hcl/source.js";
import { asText } from "../../hcl/value.js";
import type { Loader } from "../loader.js";
import { asTerragruntReads, parseModuleSource, type RemoteSource } from "../module-source.js";
import type { Trail } from "../problem.js";
import type { RemoteCall } from "../remote-call.js";
import type { Setting } from "./config.js";
import { toRepositoryPath } from "./functions.js";

export interface UnitSource {
  /** The local module that it runs: its own directory where it has no source, undefined where that is unread. */
  moduleDirectory: string | undefined;
  remote?: RemoteCall;
  /** Where a condition that is not known chooses the source, the local modules that it chooses between. */
  candidates?: string[];
}

export function readSource(directory: string, { at, text, scope }: Setting, loader: Loader, trail: Trail): UnitSource {
  if (text === undefined) {
    const message = `The source at ${code(describePosition(at))} depends on a value that is not known here, so its module was not read. Write it out, or review a plan.`;
    trail.gaps.push({ code: "unresolved-expression", message });
    const candidates = branchesOf(expressionOf(at), at.source, scope)
      .map((branch) => targetOf(branch, directory))
      .flatMap((address) => (address.kind === "local" ? loader.tree.resolve(address.path).path : []));
    // A change to one of them must bring up this gap.
    for (const path of candidates) trail.inputs.push(`${path}/`);
    return { moduleDirectory: undefined, candidates };
  }
  const address = targetOf(text, directory);
  if (address.kind === "local")
    return { moduleDirectory: loader.findModule(address.path, "terraform.source", at, trail) };
  const version = address.kind === "registry" && address.revision ? { at, text: address.revision } : undefined;
  return {
    moduleDirectory: undefined,
    remote: { address: "terraform.source", source: address, sourceAt: at, version },
  };
}

/** Terragrunt takes any path, and reaches a registry only through tfr://. */
export function targetOf(text: string, directory: string): { kind: "local"; path: string } | RemoteSource {
  const address = parseModuleSource(asTerragruntReads(text));
  const isPath = text.startsWith("/") || (address.kind === "registry" && !text.startsWith("tfr://"));
  return address.kind === "local" || address.kind === "invalid" || isPath
    ? { kind: "local", path: toRepositoryPath(text.replace(/\?.*/s, ""), directory) }
    : address;
}

/** The results of a conditional that can be worked out in full. */
function branchesOf(expression: Expression, source: Source, scope: Scope): string[] {
  if (expression.kind === "conditional")
    return [expression.yes, expression.no].flatMap((branch) => branchesOf(branch, source, scope));
  const parts =
    expression.kind === "template"
      ? expression.parts.filter((part) => part.kind !== "literal" || part.value !== "")
      : [];
  if (parts[0] && parts.length === 1) return branchesOf(parts[0], source, scope);
  const text = asText(evaluate(expression, source, scope));
  return text === undefined ? [] : [text];
}
