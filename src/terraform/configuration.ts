// Everything that `init` would read if it ran in one directory.
import { concatMap } from "../common/collections.js";
import type { Engine } from "../common/result.js";
import { valueOf } from "../hcl/evaluate.js";
import type { Position } from "../hcl/source.js";
import { attributeOf, blocksOf } from "../hcl/syntax.js";
import type { RemoteCall } from "./calls.js";
import { findOldCore, type OldCore, predatesSources } from "./core.js";
import type { SelectedCore } from "./engine.js";
import { isVariables } from "./file-names.js";
import type { ConfigFile } from "./config-file.js";
import type { Loader } from "./loader.js";
import type { Lock } from "./lock.js";
import { type Module, providerBlocksIn } from "./module.js";
import { followModules, type ModuleUse } from "./module-graph.js";
import { emptyTrail, extendTrail, type Trail } from "./problem.js";
import { type ProviderNeed, providerNeeds } from "./providers.js";
import type { Inputs } from "./scope.js";
import { mayHideConstraints, type Unit } from "./terragrunt/unit.js";
import { readTests } from "./test-files.js";

/** What a directory holds, before any module is followed. */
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

export interface Configuration extends Site {
  /** Where a finding about the whole of it points. */
  at: Position | undefined;
  modules: ModuleUse[];
  remoteCalls: RemoteCall[];
  /** Every configuration, test and Terragrunt file that it reads. */
  files: ConfigFile[];
  /** By address, without the built-in provider. */
  providers: Map<string, ProviderNeed>;
  oldCore?: OldCore;
  /** A part that was not read could hold the root's own constraints. */
  mayHideConstraints: boolean;
}

export function loadConfiguration(site: Site, loader: Loader): Configuration {
  const { path, module, engine, unit, lock, hasUnreadLock, selectedCore } = site;
  const trail = emptyTrail();
  extendTrail(trail, site.trail);
  if (unit) extendTrail(trail, unit.trail);

  const tests = readTests(module, loader, trail);
  const testProviders = engine === "opentofu" ? providerBlocksIn(tests.blocks, trail) : [];

  // Terragrunt passes variables in ways that are not followed here.
  const inputs: Inputs = unit ? () => ({ value: undefined }) : variablesFiles(site, loader, trail);
  const graph = followModules(module, inputs, tests.calls, loader, trail);
  const modules = graph.modules.map((use) => use.module);
  const oldCore = findOldCore(modules, selectedCore, Boolean(lock ?? unit), trail.problems);
  if (oldCore) trail.problems = trail.problems.filter(({ since = 0 }) => since <= oldCore.minor);
  return {
    path,
    module,
    engine,
    unit,
    lock,
    hasUnreadLock,
    selectedCore,
    trail,
    at: unit?.at ?? mainPosition(module),
    modules: graph.modules,
    remoteCalls: unit?.remote ? [unit.remote, ...graph.remoteCalls] : graph.remoteCalls,
    files: concatMap([...modules, tests, ...(unit ? [unit] : [])], ({ files }) => files),
    providers: providerNeeds(modules, testProviders, predatesSources({ oldCore }) ? "module" : "provider"),
    oldCore,
    mayHideConstraints: unit !== undefined && mayHideConstraints(unit, module),
  };
}

function mainPosition({ settings, providerBlocks, resources, files: [file] }: Module): Position | undefined {
  const requiring = settings.find((block) => blocksOf(block, "required_providers").length);
  return (
    requiring ?? settings[0] ?? providerBlocks[0]?.block ?? resources[0] ?? (file && { source: file.source, start: 0 })
  );
}

/** `terraform.tfvars`, then the `.auto.tfvars` files in order. They are opened only if a variable is asked for. */
function variablesFiles({ path, engine }: Site, loader: Loader, trail: Trail): Inputs {
  return (name) => {
    const files = loader.open(path, engine, isVariables, trail);
    const automatic = files.filter((file) => file.name.includes(".auto."));
    const ordered = [...files.filter((file) => !automatic.includes(file)), ...automatic];
    const attribute = ordered.map(({ body }) => attributeOf(body, name)).findLast(Boolean);
    return attribute && { value: valueOf(attribute) };
  };
}

/** Nothing was left unread, so what it does not require is not needed. */
export function isFullyRead({ remoteCalls, trail }: Configuration): boolean {
  return !remoteCalls.length && !trail.gaps.length && !trail.problems.length;
}
