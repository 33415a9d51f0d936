// Which generation of Terraform runs a root.
import { concatMap } from "../common/collections.js";
import type { Position } from "../hcl/source.js";
import { parseConstraint, type Term } from "./constraint.js";
import type { SelectedCore } from "./engine.js";
import type { Module } from "./module.js";
import type { Problem } from "./problem.js";
import { admits, highest, lowest } from "./range.js";

/** A Terraform from before lock files, which came with 0.14. */
export interface OldCore {
  /** 11 for Terraform 0.11 and earlier, which read HCL 1. */
  minor: number;
  evidence: "required_version" | "version file" | "syntax";
  at: Position;
}

export function coreTerms(module: Module): Term[] {
  return concatMap(module.coreConstraints, ({ text }) => parseConstraint(text ?? "", "module") ?? []);
}

/** `isRecent`: something beside the modules, such as a lock file, rules out Terraform 0.11. */
export function findOldCore(
  modules: Module[],
  selected: SelectedCore | undefined,
  isRecent: boolean,
  problems: Problem[],
): OldCore | undefined {
  if (modules[0]?.engine !== "terraform") return undefined;
  const terms = concatMap(modules, coreTerms);
  // A version file further up may serve other roots, so it counts only where this one admits it.
  if (selected?.engine === "terraform" && selected.version && admits(terms, selected.version)) {
    const { major, minor } = selected.version;
    return major === 0 && minor < 14
      ? { minor: Math.max(minor, 11), evidence: "version file", at: selected.at }
      : undefined;
  }
  const files = concatMap(modules, (module) => module.files);
  const file = files.find(({ legacyAt }) => legacyAt !== undefined);
  const legacy = file
    ? { source: file.source, start: file.legacyAt ?? 0 }
    : problems.find(({ showsLegacy }) => showsLegacy)?.at;
  const bottom = legacy && lowest(terms);
  const isLater = (): boolean =>
    isRecent || modules.some(({ requirements }) => requirements.size) || files.some(({ body }) => body.modern);
  const readsAsLegacy = legacy && bottom?.major === 0 && bottom.minor < 12 && !isLater();

  for (const constraint of concatMap(modules, (module) => module.coreConstraints)) {
    const top = highest(parseConstraint(constraint.text ?? "", "module") ?? []);
    if (top?.major !== 0 || top.minor >= 14) continue;
    return { minor: readsAsLegacy ? 11 : Math.max(top.minor, 11), evidence: "required_version", at: constraint };
  }
  return readsAsLegacy ? { minor: 11, evidence: "syntax", at: legacy } : undefined;
}

/** Terraform 0.13 gave providers a `source`, and `required_providers` its present form. */
export function predatesSources({ oldCore }: { oldCore?: OldCore }): boolean {
  return oldCore !== undefined && oldCore.minor < 13;
}
