import type { StepBudget } from "../hcl/evaluator/evaluate.js";
import type { Block } from "../hcl/syntax.js";
import type { Value } from "../hcl/value.js";
import type { Loader } from "./loader.js";
import { blockAt, type Module } from "./module.js";
import type { RemoteCall } from "./remote-call.js";

/** The value that a variable is given from outside its module; undefined where it is given none. */
export type GivenValues = (declaration: Block) => Value | undefined;

/** What all the modules of one root share while their values are worked out. */
export interface RootEvaluation extends StepBudget {
  given: GivenValues;
  /** The paths that `file` and its like were asked for, present or not. */
  opened: string[];
  /** Some instances or values lay past a limit, and were taken as unknown. */
  isCapped: boolean;
}

/** A module as one chain of calls reaches it. `count` and `for_each` make an `Instance` or several of it. */
export interface ModuleUse {
  module: Module;
  /** "" for the root, else such as "module.edge.". */
  prefix: string;
  /** Undefined for the root. The call is an outline: see `callOf`. */
  caller?: { use: ModuleUse; call: Block };
  /** By call name. A module that was not read is left out. */
  children: Map<string, ModuleUse>;
  /** Only a test file runs it. */
  forTests: boolean;
  /** No earlier chain of calls in this root reaches the same module. */
  isFirst: boolean;
  /** The innermost call that fetched the package that holds it. */
  remote?: RemoteCall;
  /** Reads the repository, or that package. */
  loader: Loader;
  evaluation: RootEvaluation;
}

/** The whole `module` block that leads to a use. */
export function callOf({ caller }: ModuleUse): Block | undefined {
  const name = caller?.call.labels[0];
  return caller && name !== undefined ? blockAt(caller.use.module, `module.${name}`) : caller?.call;
}

/** A use and all that it leads to. */
export function usesBelow(use: ModuleUse): ModuleUse[] {
  const all = [use];
  for (const current of all) all.push(...current.children.values());
  return all;
}
