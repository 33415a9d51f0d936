// A Terragrunt unit: the module that its source names, under the unit's own files and the generated ones.
import { childOf, nameOf } from "../../common/paths.js";
import type { Engine } from "../../common/result.js";
import { code } from "../../common/wording.js";
import { textOf } from "../../hcl/evaluate.js";
import { describePosition, type Position } from "../../hcl/source.js";
import { type Attribute, attributeOf, blocksOf } from "../../hcl/syntax.js";
import type { RemoteCall } from "../calls.js";
import { isConfiguration, isOverride, UNIT_FILES, visibleTo } from "../file-names.js";
import type { ConfigFile } from "../config-file.js";
import type { Loader } from "../loader.js";
import { buildModule, type Module } from "../module.js";
import { parseModuleSource } from "../module-source.js";
import { emptyTrail, type Trail } from "../problem.js";
import { type Layer, readLayers } from "./config.js";
import { toRepositoryPath } from "./functions.js";
import { type Generated, generatedFiles } from "./generate.js";

export interface Unit {
  directory: string;
  at: Position;
  /** Terragrunt's own files. */
  files: ConfigFile[];
  /** The local module that it runs: its own directory where it has no source, undefined where that is unread. */
  moduleDirectory: string | undefined;
  remote?: RemoteCall;
  generated: Generated[];
  /** No include was left unread. */
  includesRead: boolean;
  /** It includes or generates from a parent, as only a unit can. */
  hasInclude: boolean;
  engine?: Engine;
  /** False where the unit tells Terragrunt not to keep a lock beside it. */
  keepsLock: boolean;
  /** It has a `terraform_version_constraint`. */
  constrainsCore: boolean;
  trail: Trail;
}

export function readUnit(directory: string, loader: Loader): Unit | undefined {
  const name = UNIT_FILES.find((candidate) => loader.tree.list(directory).has(candidate));
  const trail = emptyTrail();
  const own = name === undefined ? undefined : loader.files.open(childOf(directory, name), trail);
  if (!own) return undefined;
  const { layers, complete } = readLayers(directory, own, loader.files, trail);
  const binary = nameOf(setting(layers, "terraform_binary")?.text ?? "");
  return {
    ...{ directory, trail, includesRead: complete },
    ...sourceOf(directory, setting(layers, "source", "terraform"), complete, loader, trail),
    at: blocksOf(own.body, "terraform")[0] ?? { source: own.source, start: 0 },
    files: layers.map(({ file }) => file),
    generated: generatedFiles(layers, trail),
    hasInclude: blocksOf(own.body, "include").length > 0,
    engine: binary.startsWith("tofu") ? "opentofu" : binary.startsWith("terraform") ? "terraform" : undefined,
    constrainsCore: setting(layers, "terraform_version_constraint") !== undefined,
    keepsLock: setting(layers, "copy_terraform_lock_file", "terraform")?.text !== "false",
  };
}

interface Setting {
  at: Attribute;
  text: string | undefined;
}

function setting(layers: Layer[], name: string, block?: string): Setting | undefined {
  for (const { file, scope } of layers.toReversed()) {
    const at = (block ? blocksOf(file.body, block) : [file.body]).map((body) => attributeOf(body, name)).find(Boolean);
    if (at) return { at, text: textOf(at, scope) };
  }
  return undefined;
}

function sourceOf(
  directory: string,
  source: Setting | undefined,
  includesRead: boolean,
  loader: Loader,
  trail: Trail,
): Pick<Unit, "moduleDirectory" | "remote"> {
  // An include that was not read may hold the source.
  if (!source) return { moduleDirectory: includesRead ? directory : undefined };
  const { at, text } = source;
  if (text === undefined) {
    const message = `The source at ${code(describePosition(at))} depends on a value that is not known here, so its module was not read.`;
    trail.gaps.push({ code: "unresolved-expression", message });
    return { moduleDirectory: undefined };
  }
  const address = parseModuleSource(text);
  // Terragrunt takes any path, and reaches a registry only through tfr://.
  const isPath = text.startsWith("/") || (address.kind === "registry" && !text.startsWith("tfr://"));
  if (address.kind === "local" || address.kind === "invalid" || isPath) {
    const path = toRepositoryPath(text.replace(/\?.*/s, ""), directory);
    return { moduleDirectory: loader.findModule(path, "terraform.source", at, trail) };
  }
  const version = address.kind === "registry" && address.revision ? { at, text: address.revision } : undefined;
  return {
    moduleDirectory: undefined,
    remote: { address: "terraform.source", source: address, sourceAt: at, version },
  };
}

/** The root module as Terragrunt lays it out. */
export function unitModule(unit: Unit, engine: Engine, loader: Loader): Module {
  const trail = emptyTrail();
  const { directory, moduleDirectory = directory } = unit;
  const copied = [moduleDirectory, directory].flatMap((from) => loader.open(from, engine, isConfiguration, trail));
  const files = new Map(copied.map((file) => [file.name, file]));
  for (const { name = "", file, yields } of unit.generated) {
    if (yields && files.has(name)) continue;
    if (file) files.set(name, file);
    else files.delete(name);
  }
  const visible = visibleTo(engine, [...files.keys()]).flatMap((name) => files.get(name) ?? []);
  return buildModule(moduleDirectory, visible, engine, trail);
}

/** Whether a part that was not read could hold the unit's constraints. */
export function mayHideConstraints(unit: Unit, module: Module): boolean {
  if (unit.moduleDirectory === undefined) return true;
  const unread = unit.generated.filter(({ file }) => !file);
  // A module has one required_providers block, which only an override file can replace.
  if (module.requirements.size) return unread.some(({ name }) => name === undefined || isOverride(name));
  return unread.length > 0 || !unit.includesRead;
}
