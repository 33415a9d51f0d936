// What one directory holds, before any module is followed.
import { childOf } from "../common/paths.js";
import type { Engine } from "../common/result.js";
import { code } from "../common/wording.js";
import { engineOfDirectory, type EngineHints, type SelectedCore } from "./engine.js";
import { LOCK_FILE, UNIT_FILES } from "./file-names.js";
import type { Loader } from "./loader.js";
import { type Lock, readLock } from "./lock.js";
import type { Module } from "./module.js";
import { emptyTrail, type Trail } from "./problem.js";
import { typeOf } from "./provider-address.js";
import { type Unit, unitModule } from "./terragrunt/unit.js";

export interface Site {
  path: string;
  engine: Engine;
  module: Module;
  unit?: Unit;
  lock?: Lock;
  /** Something stands where the lock should, and could not be read. The trail says why. */
  hasUnreadLock: boolean;
  selectedCore?: SelectedCore;
  trail: Trail;
}

export interface SiteContext {
  loader: Loader;
  hints: EngineHints;
  /** The engine that the user chose for every root. */
  engine?: Engine;
  /** The engine that this directory had while it had a lock, if the change takes that away. */
  formerEngine(): Engine | undefined;
}

export function loadSite(path: string, unit: Unit | undefined, context: SiteContext): Site {
  const { loader, hints } = context;
  const trail = emptyTrail();
  // Terragrunt copies a lock from a stack's unit or from the source module, where the directory has none.
  const places = [path, unit?.template ?? path, unit?.moduleDirectory ?? path].map((at) => childOf(at, LOCK_FILE));
  const lockPath = places.find((place) => loader.tree.entryAt(place));
  trail.inputs.push(...places, ...UNIT_FILES.map((name) => childOf(path, name)));
  const file = lockPath === undefined ? undefined : loader.files.open(lockPath, trail);
  const lock = lockPath === undefined || !file ? undefined : readLock(lockPath, file);
  const selectedCore = hints.selectedFor(path);
  const engine =
    context.engine ??
    unit?.engine ??
    engineOfDirectory(unit?.moduleDirectory ?? path, lock, loader) ??
    (lock?.entries.size ? undefined : context.formerEngine()) ??
    hints.distributionOf(path) ??
    selectedCore?.engine ??
    "terraform";
  const module = unit ? unitModule(unit, engine, loader) : loader.module(path, engine);
  return { path, engine, module, unit, lock, hasUnreadLock: lockPath !== undefined && !lock, selectedCore, trail };
}

/**
 * Generators such as Terramate write `required_providers` into a file that git ignores. The lock then shows which
 * provider each name stands for. Undefined for a site that hides nothing.
 */
export function withHiddenRequirements(
  { path, module, unit, lock }: Site,
  loader: Loader,
  trail: Trail,
): Module | undefined {
  const hiding =
    !unit && !module.requirements.size && module.uses.size > 0 && loader.gitignore.hidingConfiguration(path);
  if (!hiding) return undefined;
  const message = `${code(path)} has no ${code("required_providers")}, and ${code(hiding.pattern)} in ${code(hiding.file)} keeps configuration files out of git, so their constraints and resources were not checked. Commit them to have them read.`;
  trail.gaps.push({ code: "unresolved-expression", message });
  return {
    ...module,
    standIns: new Map([...(lock?.entries.keys() ?? [])].map((address) => [typeOf(address), address])),
  };
}
