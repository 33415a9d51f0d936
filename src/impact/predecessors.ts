// What a resource of the head was in the base. One that the change adds was nothing, and has nothing to replace.
import { useAt } from "../changes/edited.js";
import { formerAddresses, stepsOf, successorOf, withoutKeys } from "../changes/moved.js";
import type { Block } from "../hcl/syntax.js";
import { instancesOf, type ResourceInstance } from "../terraform/instance.js";
import { addressOf, blockAt } from "../terraform/module.js";
import type { ModuleUse } from "../terraform/module-use.js";
import { ANY_KEY } from "../terraform/repeats.js";
import type { Root } from "../terraform/repository.js";

export interface Predecessor extends ResourceInstance {
  block: Block;
}

/** The use and block at an address without keys. */
export function findBlock(root: Root, address: string): [ModuleUse, Block] | undefined {
  const [, prefix = "", local = ""] = /^((?:module\.[^.]+\.)*)(.*)$/.exec(address) ?? [];
  const use = useAt(root, prefix);
  const block = use && blockAt(use.module, local);
  return use && block ? [use, block] : undefined;
}

/** Finds, for an instance of this block, the instances of the base that it may be. */
export function predecessorsOf(
  base: Root | undefined,
  head: Root,
  use: ModuleUse,
  block: Block,
): (instance: ResourceInstance) => Predecessor[] {
  if (!base || use.forTests) return () => [];
  const all = formerAddresses(use.prefix + addressOf(block), head).flatMap((address) => {
    const [oldUse, old] = findBlock(base, address) ?? [];
    const instances = oldUse && old ? instancesOf(base).ofBlock(oldUse, old) : [];
    return instances.flatMap((instance) => (old && instance.exists !== "no" ? { ...instance, block: old } : []));
  });
  const exact = new Map(all.map((old) => [successorOf(old.address, head), old]));
  return ({ address }) => {
    const same = exact.get(address);
    return same
      ? [same]
      : [...exact].flatMap(([other, old]) => (other && mayBeSame(other, address, old.address) ? old : []));
  };
}

/** Gaining or losing `count` keeps index 0, and a key that is not known could be any. */
export function mayBeSame(a: string, b: string, former = a): boolean {
  const [first, second] = [stepsOf(a), stepsOf(b)];
  const fits = ([name, key]: [string, string], index: number): boolean => {
    const [otherName, other] = second[index] ?? [];
    return name === otherName && ([key, other].includes(ANY_KEY) || (key || "[0]") === (other || "[0]"));
  };
  // A move of single instances cannot be applied to keys that are not known, so the name need not match then.
  return (
    (first.length === second.length && first.every(fits)) ||
    (former.includes(ANY_KEY) && withoutKeys(a) !== withoutKeys(b))
  );
}
