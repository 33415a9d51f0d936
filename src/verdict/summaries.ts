import type { RootDiff } from "../changes/diff.js";
import { byText } from "../common/collections.js";
import type { Finding, RootSummary } from "../common/result.js";
import { formatConstraint } from "../terraform/constraint.js";

export function summariseRoot({ head }: RootDiff): RootSummary {
  const { path, confidence, engine, lock, providers } = head;
  return {
    path,
    confidence,
    engine,
    lockFile: lock?.path ?? null,
    providers: Array.from(providers.values(), ({ address, terms }) => ({
      address,
      constraints: formatConstraint(terms),
      locked: lock?.entries.get(address)?.version.text ?? null,
    })),
  };
}

/** For a preview: the roots with most errors first, then by warnings, then by notices. */
export function byWorkNeeded(roots: RootSummary[], findings: Finding[]): RootSummary[] {
  const work = new Map(roots.map(({ path }) => [path, { error: 0, warning: 0, notice: 0 }]));
  for (const { severity, status, roots: paths } of findings) {
    for (const tally of status === "ignored" ? [] : paths.flatMap((path) => work.get(path) ?? [])) tally[severity]++;
  }
  const difference = (a: RootSummary, b: RootSummary, severity: Finding["severity"]): number =>
    (work.get(b.path)?.[severity] ?? 0) - (work.get(a.path)?.[severity] ?? 0);
  return roots.toSorted(
    (a, b) =>
      difference(a, b, "error") || difference(a, b, "warning") || difference(a, b, "notice") || byText(a.path, b.path),
  );
}
