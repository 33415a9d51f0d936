// A Terragrunt unit: the module that its source names, under the unit's own files and the generated ones.
import { childOf, nameOf } from "../../common/paths.js";
import type { Engine } from "../../common/result.js";
import type { Position } from "../../hcl/source.js";
import { blocksOf } from "../../hcl/syntax.js";
import { isConfiguration, isOverride, UNIT_FILES, visibleTo } from "../file-names.js";
import type { ConfigFile } from "../config-file.js";
import type { Loader } from "../loader.js";
import { buildModule, type Module } from "../module.js";
import { emptyTrail, type Trail } from "../problem.js";
import { readLayers, setting } from "./config.js";
import { type Generated, generatedFiles } from "./generate.js";
import { readSource, type UnitSource } from "./source.js";

export interface Unit extends UnitSource {
  directory: string;
  at: Position;
  /** Terragrunt's own files. */
  files: ConfigFile[];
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
  const source = setting(layers, "source", "terraform");
  const binary = nameOf(setting(layers, "terraform_binary")?.text ?? "");
  return {
    ...{ directory, trail, includesRead: complete },
    // An include that was not read may hold the source.
    ...(source ? readSource(directory, source, loader, trail) : { moduleDirectory: complete ? directory : undefined }),
    at: blocksOf(own.body, "terraform")[0] ?? { source: own.source, start: 0 },
    files: layers.map(({ file }) => file),
    generated: generatedFiles(layers, trail),
    hasInclude: blocksOf(own.body, "include").length > 0,
    engine: binary.startsWith("tofu") ? "opentofu" : binary.startsWith("terraform") ? "terraform" : undefined,
    constrainsCore: setting(layers, "terraform_version_constraint") !== undefined,
    keepsLock: setting(layers, "copy_terraform_lock_file", "terraform")?.text !== "false",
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
