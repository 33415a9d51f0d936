// The instances of modules and resources that a root creates, each with its own values. All are made on demand.
import { cached, perObject } from "../common/collections.js";
import { type Scope, withNames } from "../hcl/evaluator/evaluate.js";
import { isInside, type Position } from "../hcl/source.js";
import { attributeOf, type Block } from "../hcl/syntax.js";
import { addressOf } from "./module.js";
import { callOf, type ModuleUse } from "./module-use.js";
import { ANY_KEY, both, type Existence, type Repeat, repeatsOf } from "./repeats.js";
import { inputsOf, type ModuleScope, scopeOf } from "./scope.js";

/** Of modules, in one root. Past it, one instance whose keys are unknown stands in for those of each further call. */
export const MAX_INSTANCES = 5000;

interface Existing {
  /** With keys: `module.net["a"].` for a module, and `module.net["a"].aws_vpc.main[0]` for a resource. */
  address: string;
  exists: Existence;
  /** Where it became unknown whether it exists. */
  because?: Position;
}

export interface Instance extends Existing {
  use: ModuleUse;
  scope: ModuleScope;
}

export interface ResourceInstance extends Existing {
  module: Instance;
  /** The module's scope, with `each` or `count`. */
  scope: Scope;
}

/** The instances of the modules below some given ones, which are all of one use. */
export class Instances {
  private readonly byUse = new Map<ModuleUse, Instance[]>();
  private made = 0;

  constructor(start: Instance[]) {
    if (start[0]) this.byUse.set(start[0].use, start);
  }

  /** Never empty: the arguments of a module without instances must be valid all the same. */
  of(use: ModuleUse): Instance[] {
    // From the top down, since a chain of modules can be longer than the call stack is deep.
    const chain: ModuleUse[] = [];
    for (let link: ModuleUse | undefined = use; link && !this.byUse.has(link); link = link.caller?.use)
      chain.push(link);
    for (const link of chain.reverse()) this.byUse.set(link, this.expand(link));
    return this.byUse.get(use) ?? [];
  }

  /** The instances of a resource or data source, in every instance of its module. */
  ofBlock(use: ModuleUse, block: Block): ResourceInstance[] {
    const all: ResourceInstance[] = [];
    for (const module of this.of(use)) {
      if (all.length > MAX_INSTANCES) use.evaluation.isCapped = true;
      else
        for (const [repeat, scope] of repeatsIn(block, module))
          all.push({ ...within(module, addressOf(block), repeat), module, scope });
    }
    return all;
  }

  private expand(use: ModuleUse): Instance[] {
    const call = callOf(use);
    if (!use.caller || !call) return [];
    const name = `module.${call.labels[0] ?? "test"}`;
    const instances: Instance[] = [];
    for (const outer of this.of(use.caller.use)) {
      if (this.made > MAX_INSTANCES) {
        use.evaluation.isCapped = true;
        const address = use.prefix.replace(/\.$/, `${ANY_KEY}.`);
        return [...instances, { use, address, exists: "unknown", because: call, scope: scopeOf(use) }];
      }
      for (const [repeat] of repeatsIn(call, outer)) {
        const { address, ...existence } = within(outer, name, repeat);
        instances.push({ ...existence, use, address: `${address}.`, scope: outer.scope.child(use, repeat) });
        this.made++;
      }
    }
    return instances;
  }
}

export const instancesOf = perObject(
  ({ top }: { top: ModuleUse }) => new Instances([{ use: top, address: "", exists: "yes", scope: scopeOf(top) }]),
);

/** Where a value was written. A call that shares the values of an equal one has its own copy of that argument. */
export function ownPosition(position: Position, { use, scope }: Instance): Position {
  const [first, own] = [callOf(scope.use), callOf(use)];
  const argument = first !== own && first && inputsOf(first).find((input) => isInside(position, input));
  return (argument && own && attributeOf(own, argument.name)) || position;
}

const repeatsByScope = perObject<ModuleScope, Map<Block, [Repeat, Scope][]>>(() => new Map());

function repeatsIn(block: Block, { scope, use }: Instance): [Repeat, Scope][] {
  return cached(repeatsByScope(scope), block, () => {
    // Instances that never read their key have the same values, and one scope lets them share the work.
    const readsKey = /\b(each|count)\./.test(block.source.text.slice(block.start, block.end)) || hasOverride(block);
    return repeatsOf(block, scope).map((repeat) => {
      if (repeat.isCapped) use.evaluation.isCapped = true;
      return [repeat, readsKey && repeat.names.size ? withNames(scope, repeat.names) : scope];
    });
  });
}

function hasOverride({ source, attributes, blocks }: Block): boolean {
  return [...attributes, ...blocks].some((part) => part.source !== source);
}

function within(outer: Instance, name: string, { key, exists, because }: Repeat): Existing {
  return { address: outer.address + name + key, exists: both(outer.exists, exists), because: outer.because ?? because };
}
