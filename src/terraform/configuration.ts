// Everything that `init` would read if it ran in one directory.
import { concatMap } from "../common/collections.js";
import { code } from "../common/wording.js";
import { describePosition, type Position } from "../hcl/source.js";
import { blocksOf } from "../hcl/syntax.js";
import type { ConfigFile } from "./config-file.js";
import { findOldCore, type OldCore } from "./core.js";
import type { Loader } from "./loader.js";
import { type Module, providerBlocksIn } from "./module.js";
import { followModules, MAX_CALLS, placeOf } from "./module-graph.js";
import type { ModuleUse } from "./module-use.js";
import { emptyTrail, extendTrail, type Trail } from "./problem.js";
import { type ProviderNeed, providerNeeds } from "./providers.js";
import { isRead, isRemote, type Mounts, type RemoteCall } from "./remote-call.js";
import { rootValues } from "./root-values.js";
import { type Site, withHiddenRequirements } from "./site.js";
import { mayHideConstraints } from "./terragrunt/unit.js";
import { readTests } from "./test-files.js";

/** For all of a root's values together, which is some seconds of work. */
const MAX_STEPS_PER_ROOT = 10_000_000;

export interface Configuration extends Site {
  /** Where a finding about the whole of it points. */
  at: Position | undefined;
  /** The root module's use, from which all the others are reached. */
  top: ModuleUse;
  /** Every chain of calls, the root first. */
  uses: ModuleUse[];
  /** The first use of each module. */
  modules: ModuleUse[];
  remoteCalls: RemoteCall[];
  /** Every configuration, test and Terragrunt file of the repository that it reads. */
  files: ConfigFile[];
  /** By address, without the built-in provider. */
  providers: Map<string, ProviderNeed>;
  oldCore?: OldCore;
  /** A part that was not read could hold the root's own constraints. */
  mayHideConstraints: boolean;
}

export function topUse(site: Site, loader: Loader, module = site.module): ModuleUse {
  const remote = site.unit?.remote;
  return {
    module,
    prefix: "",
    children: new Map(),
    forTests: false,
    isFirst: true,
    remote,
    loader: placeOf(remote)[0] ?? loader,
    evaluation: { given: rootValues(site, loader), opened: [], isCapped: false, steps: MAX_STEPS_PER_ROOT },
  };
}

export function loadConfiguration(site: Site, loader: Loader, mounts: Mounts): Configuration {
  const { path, engine, unit, lock, hasUnreadLock, selectedCore } = site;
  const trail = emptyTrail();
  extendTrail(trail, site.trail);
  if (unit) extendTrail(trail, unit.trail);
  const hidden = withHiddenRequirements(site, loader, trail);
  const top = topUse(site, loader, hidden);
  const { module } = top;

  const tests = readTests(module, top.loader, trail);
  const testProviders = engine === "opentofu" ? providerBlocksIn(tests.blocks, trail) : [];
  const { uses, remoteCalls } = followModules(top, tests.calls, mounts, trail);
  if (top.evaluation.isCapped && remoteCalls.length) {
    const message = `${code(path)} has more than ${MAX_CALLS} module calls, which is the limit, so some of its remote modules were not compared. Review a plan.`;
    trail.gaps.push({ code: "unresolved-expression", message });
  }
  const firsts = uses.filter(({ isFirst }) => isFirst);
  const modules = firsts.map((use) => use.module);
  const all = concatMap([...modules, tests, ...(unit ? [unit] : [])], ({ files }) => files);
  const isMounted = remoteCalls.some(isRead) || Boolean(unit?.calls.some(isRead));
  const files = isMounted ? withoutRemote(all, trail) : all;

  const own = firsts.flatMap((use) => (use === top || !use.remote ? use.module : []));
  const oldCore = findOldCore(own, selectedCore, Boolean(lock ?? unit), trail.problems);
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
    top,
    uses,
    modules: firsts,
    remoteCalls: unit ? [...unit.calls, ...remoteCalls] : remoteCalls,
    files,
    providers: providerNeeds(modules, testProviders, oldCore?.minor),
    oldCore,
    mayHideConstraints: hidden !== undefined || (unit !== undefined && mayHideConstraints(unit, module)),
  };
}

/** Nobody here can mend a remote module, so what cannot be read in one is a gap. */
function withoutRemote(files: ConfigFile[], trail: Trail): ConfigFile[] {
  const faults = files.filter(isRemote).flatMap(({ fault }) => (fault ? { ...fault, at: fault } : []));
  for (const { at, problem } of [...faults, ...trail.problems.filter((each) => isRemote(each.at))]) {
    const message = `${code(describePosition(at))} could not be read, so that module was not checked in full. ${problem} Review a plan.`;
    trail.gaps.push({ code: "remote-module", message });
  }
  trail.problems = trail.problems.filter(({ at }) => !isRemote(at));
  return files.filter((file) => !isRemote(file));
}

function mainPosition({ settings, providerBlocks, resources, files: [file] }: Module): Position | undefined {
  const requiring = settings.find((block) => blocksOf(block, "required_providers").length);
  return (
    requiring ?? settings[0] ?? providerBlocks[0]?.block ?? resources[0] ?? (file && { source: file.source, start: 0 })
  );
}

/** Nothing was left unread, so what it does not require is not needed. */
export function isFullyRead({ remoteCalls, trail }: Configuration): boolean {
  return remoteCalls.every(isRead) && !trail.gaps.length && !trail.problems.length;
}
