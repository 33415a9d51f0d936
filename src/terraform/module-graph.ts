// Follows a root's calls, into local modules and into the packages that are mounted.
import { code } from "../common/wording.js";
import { attributeOf, type Block } from "../hcl/syntax.js";
import { resolveCall } from "./calls.js";
import { type Loader, loaderOf } from "./loader.js";
import type { Module } from "./module.js";
import type { ModuleUse } from "./module-use.js";
import { extendTrail, type Problem, type Trail } from "./problem.js";
import { isRead, type Mounts, type RemoteCall } from "./remote-call.js";

/** Modules that each call the next twice have more paths than can be walked. Past this, each is visited just once. */
export const MAX_CALLS = 2000;
/** A remote module can call itself by its own address, and so never end. */
const MAX_REMOTE_DEPTH = 20;

export interface ModuleGraph {
  /** Every chain of calls, the root first. */
  uses: ModuleUse[];
  remoteCalls: RemoteCall[];
}

export function followModules(root: ModuleUse, testCalls: Block[], mounts: Mounts, trail: Trail): ModuleGraph {
  const graph: ModuleGraph = { uses: [], remoteCalls: [] };
  const seen = new Set<Module>();
  /** Those on the stack, a call to which closes a cycle. */
  const open = new Set<Module>();
  // An explicit stack, since a chain of modules can be longer than the call stack is deep.
  const stack: { use: ModuleUse; calls: Iterator<Block, undefined> }[] = [];
  const enter = (use: ModuleUse, more: Block[] = []): void => {
    const { module } = use;
    if (use.isFirst) extendTrail(trail, module.trail);
    seen.add(module);
    open.add(module);
    graph.uses.push(use);
    stack.push({ use, calls: (more.length ? [...module.calls, ...more] : module.calls).values() });
  };

  enter(root, testCalls);
  for (let visit = stack.at(-1); visit; visit = stack.at(-1)) {
    const { use } = visit;
    const call = visit.calls.next().value;
    if (!call) {
      open.delete(use.module);
      stack.pop();
      continue;
    }
    const target = resolveCall(call, use, trail);
    const remote = target && "remote" in target ? mount(target.remote, mounts) : undefined;
    if (remote) graph.remoteCalls.push(remote);
    const [loader, directory] = target && "directory" in target ? [use.loader, target.directory] : placeOf(remote);
    if (!loader || directory === undefined) continue;

    const isRoot = loader === root.loader && directory === root.module.directory;
    const module = isRoot ? root.module : loader.module(directory, root.module.engine);
    const [name] = call.labels;
    const forTests = use.forTests || name === undefined;
    const isFirst = !seen.has(module);
    if (open.has(module)) {
      // A test may run the root, or a module that calls it.
      if (!isRoot || !forTests) trail.problems.push(cycleAt(call, module));
    } else if (!isFirst && graph.uses.length >= MAX_CALLS) root.evaluation.isCapped = true;
    else {
      const prefix = `${use.prefix}module.${name ?? "test"}.`;
      const child: ModuleUse = {
        module,
        prefix,
        caller: { use, call },
        children: new Map(),
        forTests,
        isFirst,
        remote: remote ?? use.remote,
        loader,
        evaluation: root.evaluation,
      };
      if (name !== undefined) use.children.set(name, child);
      enter(child);
    }
  }
  return graph;
}

/** Gives a call its package, if that has been fetched. */
export function mount(call: RemoteCall, mounts: Mounts): RemoteCall {
  let depth = 0;
  for (let outer = call.within; outer; outer = outer.within) depth++;
  if (depth < MAX_REMOTE_DEPTH) return Object.assign(call, mounts(call));
  return { ...call, failure: `It lies ${MAX_REMOTE_DEPTH} remote modules deep, which is the limit. Review a plan.` };
}

/** Where a call's module lies in its package. */
export function placeOf(call: RemoteCall | undefined): [loader?: Loader, directory?: string] {
  if (!call?.mount || !isRead(call)) return [];
  return [loaderOf(call.mount), call.mount.tree.resolve(call.mount.directory).path];
}

function cycleAt(call: Block, { directory }: Module): Problem {
  const subject = `module.${call.labels[0]}`;
  const problem = `${code(subject)} calls ${code(directory)}, which leads back here, and modules may not form a cycle.`;
  return { at: attributeOf(call, "source") ?? call, subject, problem, remedy: "Remove one of the calls." };
}
