import type { Change } from "../common/result.js";
import { formatConstraint } from "../terraform/constraint.js";
import { coreTerms } from "../terraform/core.js";
import type { Root } from "../terraform/repository.js";
import { type ModuleChange, moduleChanges } from "./modules.js";
import { type Choice, choiceOf, moveOf } from "./moves.js";
import { type ProviderChange, providerChanges } from "./providers.js";
import type { RootPair } from "./selection.js";

/** A root and what the change does to its versions. In an audit there are no changes. */
export interface RootDiff extends RootPair {
  providers: ProviderChange[];
  modules: ModuleChange[];
  /** Nobody has made these changes yet: no file holds the new version or its hashes. */
  isPreview?: true;
}

/** A change whose risk is still to be judged. */
export type BareChange = Omit<Change, "risk" | "why" | "coverage">;

export function diffRoot({ base, head }: RootPair): RootDiff {
  return { base, head, providers: providerChanges(base, head), modules: base ? moduleChanges(base, head) : [] };
}

export function describeProviderChange(root: string, { address, kind, before, after }: ProviderChange): BareChange {
  const fromAddress = before && before.address !== address ? { fromAddress: before.address } : {};
  const newest = { fromNewest: before?.newest?.text, toNewest: after?.newest?.text };
  return { root, subject: "provider", address, kind, ...endsOf(before, after), ...newest, ...fromAddress };
}

export function describeModuleChange(root: string, { kind, before, after }: ModuleChange): BareChange {
  const { address, source } = after.call;
  const ends =
    source.kind === "registry" ? endsOf(before, after) : { from: before.shown || null, to: after.shown || null };
  const { id } = before.call.source;
  return {
    root,
    subject: "module",
    address,
    kind,
    ...ends,
    source: source.id,
    ...(id !== source.id && { fromAddress: id }),
  };
}

/** The changes of a root other than those of its providers and modules. */
export function otherChanges({ base, head }: RootDiff): BareChange[] {
  const root = head.path;
  const changes: BareChange[] = [];
  if (!base) return changes;
  if (base.path !== root)
    changes.push({ root, subject: "root", address: root, kind: "renamed", from: null, to: null, fromRoot: base.path });
  const [before, after] = [choiceOf(coreTerms(base.module)), choiceOf(coreTerms(head.module))];
  if (formatConstraint(before.terms) !== formatConstraint(after.terms) && !head.trail.problems.length) {
    changes.push({
      root,
      subject: "core",
      address: head.engine,
      kind: moveOf(before, after) ?? "constraint",
      ...endsOf(before, after),
    });
  }
  return changes;
}

export function removalOf(root: Root): BareChange[] {
  const { path } = root;
  return [
    { root: path, subject: "root", address: path, kind: "removed", from: null, to: null },
    ...providerChanges(root, undefined).map((change) => describeProviderChange(path, change)),
  ];
}

/** Whether the change reaches any version of a root, so that its remote modules are worth fetching. */
export function touchesVersions({ base, head, providers, modules }: RootDiff): boolean {
  const calls = (root?: Root): string =>
    root?.remoteCalls.map(({ address, source }) => address + source.text).join() ?? "";
  const core = (root?: Root): string => formatConstraint(root ? coreTerms(root.module) : []);
  const isLockEdited = base?.lock?.source.text.replaceAll("\r", "") !== head.lock?.source.text.replaceAll("\r", "");
  return (
    providers.length > 0 ||
    modules.length > 0 ||
    isLockEdited ||
    calls(base) !== calls(head) ||
    core(base) !== core(head)
  );
}

function endsOf(before?: Choice, after?: Choice): Pick<Change, "from" | "to" | "fromConstraint" | "toConstraint"> {
  return {
    from: before?.version?.text ?? null,
    to: after?.version?.text ?? null,
    fromConstraint: before && formatConstraint(before.terms),
    toConstraint: after && formatConstraint(after.terms),
  };
}
