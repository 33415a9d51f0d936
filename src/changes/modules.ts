import type { ChangeKind } from "../common/result.js";
import type { RemoteCall } from "../terraform/calls.js";
import { formatConstraint, parseConstraint } from "../terraform/constraint.js";
import type { Root } from "../terraform/repository.js";
import { parseVersion } from "../terraform/version.js";
import { type Choice, choiceOf, moveOf } from "./moves.js";

export interface ModuleState extends Choice {
  call: RemoteCall;
  /** The ref or constraint as it is written; "" for none. */
  written: string;
}

export interface ModuleChange {
  kind: ChangeKind;
  before: ModuleState;
  after: ModuleState;
}

/** The remote modules that both sides call, and whose address, version or ref differs. */
export function moduleChanges(base: Root, head: Root): ModuleChange[] {
  const olds = new Map(base.remoteCalls.map((call) => [call.address, call]));
  return head.remoteCalls.flatMap((call) => {
    const old = olds.get(call.address);
    if (!old || [old, call].some(({ version }) => version && version.text === undefined)) return [];
    const [before, after] = [stateOf(old), stateOf(call)];
    const isSame = before.terms.length
      ? formatConstraint(before.terms) === formatConstraint(after.terms)
      : before.written === after.written;
    if (isSame && old.source.id === call.source.id) return [];
    return [{ kind: isSame ? "source" : (moveOf(before, after) ?? "constraint"), before, after }];
  });
}

function stateOf(call: RemoteCall): ModuleState {
  if (call.source.kind === "registry") {
    const written = call.version?.text ?? "";
    return { call, written, ...choiceOf(parseConstraint(written, "module") ?? []) };
  }
  const written = call.source.revision ?? "";
  // Tags in a repository of many modules have a prefix, as in vpc-v1.2.0. A commit may be all digits.
  const [, tag = ""] = /(?:^|[-/_@])(v\d+|v?\d+(?:\.\d+){1,2}(?:-[\w.-]+)?)$/.exec(written) ?? [];
  return { call, written, terms: [], version: parseVersion(tag) };
}
