import { joinSteps, stepsOf } from "../../changes/moved.js";
import { ANY_KEY } from "../../terraform/repeats.js";
import { mayBeSame } from "../predecessors.js";

/** Finds one of many instances that may be the one at an address, without comparing it with each. */
export function finderAmong<T extends { address: string }>(instances: T[]): (address: string) => T | undefined {
  const exact = new Map(instances.map((instance) => [withoutIndexZero(instance.address), instance]));
  const vague = instances.filter(({ address }) => address.includes(ANY_KEY));
  return (address) =>
    exact.get(withoutIndexZero(address)) ??
    (address.includes(ANY_KEY) ? instances : vague).find((other) => mayBeSame(address, other.address, ""));
}

function withoutIndexZero(address: string): string {
  return joinSteps(stepsOf(address).map(([name, key]) => [name, key === "[0]" ? "" : key]));
}
