// What moving a remote module to another version does to the call.
import type { RootDiff } from "../../changes/diff.js";
import type { ModuleChange } from "../../changes/modules.js";
import { childOf } from "../../common/paths.js";
import { instancesOf } from "../../terraform/instance.js";
import { usesBelow } from "../../terraform/module-use.js";
import { isRead, type RemoteCall } from "../../terraform/remote-call.js";
import type { Root } from "../../terraform/repository.js";
import { reachedDefaults } from "./defaults.js";
import { callFaults } from "./faults.js";
import { lostResources, managedBelow } from "./losses.js";
import type { CallSide, ModuleReport } from "./types.js";

export function analyseModule({ base, head }: RootDiff, change: ModuleChange): ModuleReport {
  const { call } = change.after;
  const [before, after] = [base && sideOf(base, change.before.call), sideOf(head, call)];
  const report: ModuleReport = { faults: [], lost: [], defaults: [], coverage: "none", resources: 0 };
  if (call.mount && !isRead(call)) {
    const faults = [{ kind: "directory" as const, at: call.sourceAt, name: call.mount.directory }];
    return { ...report, faults, coverage: "full" };
  }
  // In a module that could not be parsed, anything could seem to be gone.
  if (!after || after.use.module.files.some(({ fault }) => fault)) return report;
  report.faults = callFaults(before, after);
  if (!before) return { ...report, coverage: "partial" };
  const resources = managedBelow(after.use).filter(([use, block]) =>
    instancesOf(head)
      .ofBlock(use, block)
      .some(({ exists }) => exists !== "no"),
  );
  Object.assign(report, { lost: lostResources(before, after), defaults: reachedDefaults(before, after) });
  return { ...report, resources: resources.length, coverage: isWhole(before) && isWhole(after) ? "full" : "partial" };
}

function sideOf(root: Root, call: RemoteCall): CallSide | undefined {
  // A unit's source, and a stack's unit, lead to the root module itself.
  const isOfUnit = root.unit?.calls.includes(call) && root.unit.calls.every(isRead);
  const use = isOfUnit ? root.top : root.uses.find(({ remote, caller }) => caller && remote === call);
  return use && isRead(call) ? { root, call, use } : undefined;
}

function isWhole({ root, use }: CallSide): boolean {
  const uses = usesBelow(use);
  const places = uses.map(({ loader, module }) => loader.files.prefix + childOf(module.directory, ""));
  const isInside = (text: string): boolean => places.some((place) => place.includes("//") && text.includes(place));
  return (
    !use.evaluation.isCapped &&
    !root.trail.problems.length &&
    uses.every(({ module, children }) => module.calls.length === children.size) &&
    !root.trail.gaps.some(({ message }) => isInside(message))
  );
}
