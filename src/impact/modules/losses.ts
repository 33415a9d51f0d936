// The instances that a call creates today, and that its new version has no place for.
import { formerAddresses, joinSteps, stepsOf, successorOf, withoutKeys } from "../../changes/moved.js";
import { cached, groupBy, perObject } from "../../common/collections.js";
import { attributeOf, type Block } from "../../hcl/syntax.js";
import { instancesOf, type ResourceInstance } from "../../terraform/instance.js";
import { addressOf, blockAt, fullBlocks } from "../../terraform/module.js";
import { type ModuleUse, usesBelow } from "../../terraform/module-use.js";
import { ANY_KEY } from "../../terraform/repeats.js";
import type { Root } from "../../terraform/repository.js";
import { findBlock, mayBeSame } from "../predecessors.js";
import { finderAmong } from "./addresses.js";
import type { CallSide, LostResource } from "./types.js";

export function managedBelow(top: ModuleUse): [ModuleUse, Block][] {
  return usesBelow(top).flatMap((use) =>
    fullBlocks(use.module).flatMap((block): [ModuleUse, Block][] =>
      block.type === "resource" && block.labels.length === 2 ? [[use, block]] : [],
    ),
  );
}

export function lostResources(before: CallSide, after: CallSide): LostResource[] {
  const [base, head] = [before.root, after.root];
  // An instance of the call that the pull request itself takes away is no doing of the module's.
  const calls = instancesOf(head)
    .of(after.use)
    .filter(({ exists }) => exists !== "no");
  const callAt = finderAmong(calls);
  const remaining = instancesOf(base)
    .of(before.use)
    .filter(({ address }) => {
      const moved = address && successorOf(address, head);
      if (!address || !moved) return !address && calls.length > 0;
      return moved.includes(ANY_KEY) ? calls.some((call) => mayBeSame(moved, call.address)) : callAt(moved);
    });
  const prefixes = new Set(remaining.map(({ address }) => joinSteps(stepsOf(address))));
  const depth = stepsOf(before.use.prefix).length;
  const olds = managedBelow(before.use).flatMap(([use, block]) =>
    instancesOf(base)
      .ofBlock(use, block)
      .filter(({ exists, address }) => exists !== "no" && prefixes.has(joinSteps(stepsOf(address).slice(0, depth))))
      .map((instance) => ({ ...instance, block, successor: successorOf(instance.address, head) })),
  );
  const news = managedBelow(after.use).flatMap(([use, block]) => {
    const formerly = formerAddresses(use.prefix + addressOf(block), head);
    return existing(head, use, block).all.map(({ address }) => ({ address, type: block.labels[0], formerly }));
  });
  const movedAway = new Set(news.flatMap(({ formerly }) => formerly.slice(1)));

  const lost = olds.filter(({ address, block, successor }) => {
    // Moves of single instances cannot be followed from keys that are not known.
    if (successor === undefined || (address.includes(ANY_KEY) && movedAway.has(withoutKeys(address)))) return false;
    const [use, next] = findBlock(head, withoutKeys(successor)) ?? [];
    if (!use || !next) return !liesInUnread(head, successor);
    const isRekeyed = successor === address && isKeyed(block) !== isKeyed(next);
    return isRekeyed || !existing(head, use, next).at(successor);
  });
  const isLost = new Set(lost);
  const keptAt = finderAmong(
    olds.flatMap((old) => (old.successor && !isLost.has(old) ? { address: old.successor } : [])),
  );
  const unclaimed = lost.length ? news.filter(({ address }) => !keptAt(address)) : [];
  return Array.from(
    groupBy(lost, ({ address }) => withoutKeys(address)),
    ([address, group]) => ({
      address,
      instances: group.map((instance) => instance.address),
      isCertain: group.some(({ exists }) => exists === "yes"),
      heirs: unclaimed.filter(({ type }) => type === group[0].block.labels[0]).map((next) => next.address),
    }),
  );
}

interface ExistingInstances {
  all: ResourceInstance[];
  at(address: string): ResourceInstance | undefined;
}

const known = perObject<ModuleUse, Map<Block, ExistingInstances>>(() => new Map());

function existing(root: Root, use: ModuleUse, block: Block): ExistingInstances {
  return cached(known(use), block, () => {
    const all = instancesOf(root)
      .ofBlock(use, block)
      .filter(({ exists }) => exists !== "no");
    return { all, at: finderAmong(all) };
  });
}

function isKeyed(block: Block): boolean {
  return attributeOf(block, "for_each") !== undefined;
}

/** The head still has the call that leads there, and nobody knows what lies behind it. */
function liesInUnread(head: Root, address: string): boolean {
  let use = head.top;
  for (const [, name = ""] of withoutKeys(address).matchAll(/(?<=^|\.)module\.([^.]+)/g)) {
    const child = use.children.get(name);
    if (!child) return blockAt(use.module, `module.${name}`) !== undefined;
    use = child;
  }
  return use.module.files.some(({ fault }) => fault);
}
