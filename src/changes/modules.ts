import type { ChangeKind } from "../common/result.js";
import { formatConstraint, parseConstraint } from "../terraform/constraint.js";
import { isCommitId, versionInRef } from "../terraform/module-source.js";
import type { RemoteCall } from "../terraform/remote-call.js";
import type { Root } from "../terraform/repository.js";
import { formerAddresses } from "./moved.js";
import { type Choice, choiceOf, moveOf } from "./moves.js";

export interface ModuleState extends Choice {
  call: RemoteCall;
  /** The ref or constraint as it is written; "" for none. */
  written: string;
  /** The same for people: a commit goes by its tag, where that is known. */
  shown: string;
}

export interface ModuleChange {
  kind: ChangeKind;
  before: ModuleState;
  after: ModuleState;
}

/** The remote modules that both sides call, and whose address, version or ref differs. */
export function moduleChanges(base: Root, head: Root): ModuleChange[] {
  const olds = new Map(base.remoteCalls.map((call) => [call.address, call]));
  const changes = new Map<RemoteCall, ModuleChange>();
  const isInChanged = ({ within }: RemoteCall): boolean =>
    within !== undefined && (changes.has(within) || isInChanged(within));
  for (const call of head.remoteCalls) {
    const old =
      olds.get(call.address) ??
      formerAddresses(call.address, head)
        .map((address) => olds.get(address))
        .find(Boolean);
    // What moves inside a module that moves is part of that one's change.
    if (!old || isInChanged(call) || [old, call].some(({ version }) => version && version.text === undefined)) continue;
    const [before, after] = [moduleState(old), moduleState(call)];
    const isSame = before.terms.length
      ? formatConstraint(before.terms) === formatConstraint(after.terms)
      : before.written === after.written;
    if (isSame && old.source.id === call.source.id) continue;
    changes.set(call, { kind: isSame ? "source" : (moveOf(before, after) ?? "constraint"), before, after });
  }
  return [...changes.values()];
}

export function moduleState(call: RemoteCall): ModuleState {
  if (call.source.kind === "registry") {
    const written = call.version?.text ?? "";
    const choice = choiceOf(parseConstraint(written, "module") ?? []);
    return { call, written, shown: written, ...choice };
  }
  const written = call.source.revision ?? "";
  const shown = isCommitId(written) ? (tagOf(call) ?? written) : written;
  return { call, written, shown, terms: [], version: isCommitId(shown) ? undefined : versionInRef(shown) };
}

/** A commit's tag, else the version in a comment on its line, as bots write it. */
function tagOf({ mount, sourceAt: { source, start } }: RemoteCall): string | undefined {
  if (mount && !isCommitId(mount.version)) return mount.version;
  const comment = /"\s*(?:#|\/\/|\/\*)(.*)/.exec(source.lineText(start))?.[1] ?? "";
  return comment
    .match(/[\w./-]*\d[\w.-]*/g)
    ?.findLast(versionInRef)
    ?.replace(/^.*\/(?:tag|tree)\/|\.$/g, "");
}
