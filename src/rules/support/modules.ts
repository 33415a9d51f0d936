// What the rules on a module's upgrade share.
import type { RootDiff } from "../../changes/diff.js";
import type { ModuleChange, ModuleState } from "../../changes/modules.js";
import { code, shorten } from "../../common/wording.js";
import type { ModuleReport } from "../../impact/modules/types.js";
import type { RemoteCall } from "../../terraform/remote-call.js";
import type { Context } from "../rule.js";

export interface MovedModule extends ModuleChange {
  call: RemoteCall;
  report: ModuleReport;
  /** "`acme/vpc/aws` 2.0.0". */
  target: string;
}

export function movedModules({ modules }: RootDiff, { evidence }: Context): MovedModule[] {
  return modules.flatMap((change) => {
    const { call } = change.after;
    const report = evidence.modules.get(change);
    return report ? { ...change, call, report, target: `${code(call.source.id)} ${versionOf(change.after)}` } : [];
  });
}

/** The version that was read, else what is written. */
export function versionOf({ call, shown }: ModuleState): string {
  return code(
    shorten(call.source.kind === "registry" ? (call.mount?.version ?? shown) || "latest" : shown || "HEAD", 100),
  );
}
