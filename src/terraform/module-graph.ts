// Follows a root's local modules. Each is visited once, so diamonds cost nothing and cycles end.
import { posix } from "node:path";
import { code } from "../common/wording.js";
import { valueOf } from "../hcl/evaluate.js";
import { attributeOf, type Block } from "../hcl/syntax.js";
import { type RemoteCall, resolveCall } from "./calls.js";
import type { Loader } from "./loader.js";
import { blockAt, type Module } from "./module.js";
import { extendTrail, type Problem, type Trail } from "./problem.js";
import { type Inputs, moduleScope, type ModuleScope } from "./scope.js";

/** A module whose sources depend on its variables is visited once per caller, up to this many times. */
const MAX_VISITS = 50;

export interface ModuleUse {
  module: Module;
  /** "" for the root, else such as "module.edge.", by the first path that reaches it. */
  prefix: string;
  /** The local modules that it calls, by call name. */
  children: Map<string, ModuleUse>;
  /** Only a test file runs it. */
  forTests: boolean;
}

export interface ModuleGraph {
  /** The root first. */
  modules: ModuleUse[];
  remoteCalls: RemoteCall[];
}

interface Seen {
  use: ModuleUse;
  scope: ModuleScope;
  visits: number;
  /** It is on the stack, so a call to it closes a cycle. */
  open: boolean;
}

interface Visit {
  state: Seen;
  calls: Iterator<Block, undefined>;
}

export function followModules(
  root: Module,
  inputs: Inputs,
  testCalls: Block[],
  loader: Loader,
  trail: Trail,
): ModuleGraph {
  const graph: ModuleGraph = { modules: [], remoteCalls: [] };
  const seen = new Map<Module, Seen>();
  // An explicit stack, since a chain of modules can be longer than the call stack is deep.
  const stack: Visit[] = [];
  const enter = (module: Module, prefix: string, given: Inputs, forTests: boolean): ModuleUse => {
    const earlier = seen.get(module);
    const use = earlier?.use ?? { module, prefix, children: new Map(), forTests };
    const scope = moduleScope(module, given, () => posix.relative(`/${root.directory}`, `/${module.directory}`) || ".");
    if (!earlier) {
      graph.modules.push(use);
      extendTrail(trail, module.trail);
    }
    const state = { use, scope, visits: (earlier?.visits ?? 0) + 1, open: true };
    seen.set(module, state);
    stack.push({ state, calls: [...module.calls, ...(module === root ? testCalls : [])].values() });
    return use;
  };

  enter(root, "", inputs, false);
  for (let visit = stack.at(-1); visit; visit = stack.at(-1)) {
    const { use, scope } = visit.state;
    const call = visit.calls.next().value;
    if (!call) {
      visit.state.open = false;
      stack.pop();
      continue;
    }
    // The module block of a test's `run` has no name.
    const [name] = call.labels;
    const address = `${use.prefix}module.${name ?? "test"}`;

    const target = resolveCall(call, address, { directory: use.module.directory, scope }, loader, trail);
    if (!target) continue;
    if ("remote" in target) {
      graph.remoteCalls.push(target.remote);
      continue;
    }
    const module = target.directory === root.directory ? root : loader.module(target.directory, root.engine);
    const earlier = seen.get(module);
    if (earlier?.open) {
      // A test may run the root, or a module that calls it.
      const isTestOfRoot = module === root && (use.forTests || name === undefined);
      if (!isTestOfRoot) trail.problems.push(cycleAt(call, module));
      continue;
    }
    const given: Inputs = (variable) => {
      const attribute = attributeOf(blockAt(use.module, `module.${name ?? ""}`) ?? call, variable);
      return attribute && { value: valueOf(attribute, scope) };
    };
    const isRepeat = earlier && (!earlier.scope.readsInputs || earlier.visits >= MAX_VISITS);
    if (isRepeat && earlier.scope.readsInputs) {
      const message = `${code(module.directory)} builds its module sources from variables and has more than ${MAX_VISITS} callers. Only that many were followed.`;
      trail.gaps.push({ code: "unresolved-expression", message });
    }
    const child = isRepeat ? earlier.use : enter(module, `${address}.`, given, use.forTests || name === undefined);
    if (name !== undefined) use.children.set(name, child);
  }
  return graph;
}

function cycleAt(call: Block, { directory }: Module): Problem {
  const subject = `module.${call.labels[0]}`;
  const problem = `${code(subject)} calls ${code(directory)}, which leads back here, and modules may not form a cycle.`;
  return { at: attributeOf(call, "source") ?? call, subject, problem, remedy: "Remove one of the calls." };
}
