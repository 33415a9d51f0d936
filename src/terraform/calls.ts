import { joinPaths } from "../common/paths.js";
import { code } from "../common/wording.js";
import { asText, type Scope, textOf, valueOf } from "../hcl/evaluate.js";
import { describePosition, type Position } from "../hcl/source.js";
import { attributeOf, type Block } from "../hcl/syntax.js";
import type { Loader } from "./loader.js";
import { parseModuleSource, type RemoteSource } from "./module-source.js";
import type { Trail } from "./problem.js";
import { UNRESOLVED } from "./requirement.js";

/** A call to a module that cannot be read, because `init` downloads it. */
export interface RemoteCall {
  /** `module.NAME`, after the names of the modules that lead to it. */
  address: string;
  source: RemoteSource;
  sourceAt: Position;
  /** `text` is undefined where it could not be worked out. */
  version?: { at: Position; text: string | undefined };
}

export type Target = { directory: string } | { remote: RemoteCall } | undefined;

export interface Caller {
  directory: string;
  scope: Scope;
}

/** Where a `module` block leads. Undefined means that it cannot be followed, and the trail says why. */
export function resolveCall(block: Block, address: string, caller: Caller, loader: Loader, trail: Trail): Target {
  const sourceAt = attributeOf(block, "source");
  const subject = `module.${block.labels[0] ?? "test"}`;
  const reject = (at: Position, problem: string, remedy: string): undefined =>
    void trail.problems.push({ at, subject, problem, remedy });
  const unresolved = (at: Position, what: string): undefined => {
    const message = `The ${what} of ${code(subject)} (${code(describePosition(at))}) depends on a value that is not known here, so it was not checked.`;
    return void trail.gaps.push({ code: "unresolved-expression", message });
  };
  if (!sourceAt) return reject(block, `${code(subject)} has no source.`, `Add ${code("source")}.`);
  const text = textOf(sourceAt, caller.scope);
  if (text === undefined || text.includes(UNRESOLVED)) return unresolved(sourceAt, "source");

  const source = parseModuleSource(text);
  const versionAt = attributeOf(block, "version");
  const value = valueOf(versionAt, caller.scope);
  if (source.kind === "invalid") {
    const problem = `The source of ${code(subject)} is not a module address.`;
    const remedy = `Since Terraform 0.12 a local path starts with ${code("./")}. Add that, or give a registry or git address.`;
    if (loader.tree.resolve(joinPaths(caller.directory, text)).kind !== "directory")
      return reject(sourceAt, problem, remedy);
    trail.problems.push({ at: sourceAt, subject, problem, remedy, since: 12, showsLegacy: true });
  } else if (source.kind !== "registry" && versionAt && value !== null && value !== undefined) {
    const problem = `${code(subject)} has a version, which only a registry module may have.`;
    trail.problems.push({
      at: versionAt,
      subject,
      problem,
      remedy: `Remove it. A git source takes ${code("?ref=")}.`,
      since: 12,
    });
  }
  if (source.kind === "local" || source.kind === "invalid") {
    const path = joinPaths(caller.directory, source.kind === "local" ? source.path : text);
    const directory = loader.findModule(path, subject, sourceAt, trail);
    return directory === undefined ? undefined : { directory };
  }
  const version = versionAt && value !== null ? { at: versionAt, text: asText(value) } : undefined;
  if (version && version.text === undefined) unresolved(version.at, "version");
  return { remote: { address, source, sourceAt, version } };
}
