// One row for each provider or module, across all the roots that use it.
import { byText, groupBy, unique } from "../common/collections.js";
import { type Change, type Finding, isIntroduced, type Review } from "../common/result.js";
import { pathWord, shellLine } from "../common/shell.js";
import { code, count, listOf } from "../common/wording.js";
import { infoOf } from "../rules/catalog.js";
import { shortName } from "../terraform/provider-address.js";
import { compareVersions, type Move, moveBetween } from "../terraform/version.js";
import type { Standing } from "./standing.js";

/** How the command was run, so that the commands which it advises cover the same roots from the same place. */
export interface Invocation {
  path: string;
  flags: string[];
}

export interface InventoryRow {
  subject: Standing["subject"];
  name: string;
  state: Standing["state"];
  roots: string[];
  /** Oldest first. */
  inUse: string[];
  admitted: string[];
  newest?: string;
  /** The worst of its roots. Only for a row that is behind, as are `move` and `releases`, which are the oldest root's. */
  risk?: Change["risk"];
  move?: Move;
  releases?: number;
  /** What stands between, or why it is not known; "" for a row that is current. */
  between: string;
  /** The errors and warnings that stand between, worst first. */
  findings: Finding[];
  /** Shell commands, the first to run first. */
  next: string[];
}

type Behind = Standing & { state: "behind" };

/** One root's move, with the findings that ask for work. */
interface JudgedMove {
  change: Change;
  findings: Finding[];
}

const MAX_REASONS = 3;

export function rowsOf(standings: Standing[], review: Review, invocation: Invocation): InventoryRow[] {
  const byFingerprint = new Map(review.findings.filter(isObstacle).map((finding) => [finding.fingerprint, finding]));
  const moves = new Map(
    review.changes.map((change): [string, JudgedMove] => {
      const findings = (change.findings ?? []).flatMap((fingerprint) => byFingerprint.get(fingerprint) ?? []);
      return [`${change.root}\0${change.address}`, { change, findings }];
    }),
  );
  const named = ({ subject, name }: Standing): string => `${subject} ${name}`;
  const lagging = standings.filter((each) => each.state === "behind");
  const behind = Array.from(groupBy(lagging, (each) => `${named(each)} ${each.lag.newest.name}`).values(), (group) => {
    const [{ name, address }] = group;
    // The two public registries may differ on what is newest, and a short name means both.
    const isShared = lagging.some((other) => other.name === name && other.lag.newest.name !== group[0].lag.newest.name);
    const own = group.flatMap((each) => moves.get(`${each.root}\0${each.address}`) ?? []);
    return behindRow(group, own, isShared ? address : name, invocation);
  });
  const others = groupBy(
    standings.filter((each) => each.state !== "behind"),
    (each) => `${each.state === "unknown" ? 0 : 1} ${named(each)} ${each.state === "unknown" && each.cause}`,
  );
  return [
    ...behind.sort((a, b) => byEffort(a.effort, b.effort) || byText(a.row.name, b.row.name)).map(({ row }) => row),
    ...[...others].sort(([a], [b]) => byText(a, b)).map(([, group]) => plainRow(group)),
  ];
}

function isObstacle(finding: Finding): boolean {
  const { severity } = finding;
  return (
    isIntroduced(finding) && (severity === "error" || (severity === "warning" && !infoOf(finding)?.restatesChange))
  );
}

function plainRow(group: [Standing, ...Standing[]]): InventoryRow {
  const [first] = group;
  const { subject, name, state } = first;
  return {
    ...{ subject, name, state, admitted: [], findings: [], next: [] },
    roots: unique(group.map(({ root }) => root)),
    inUse: unique(group.map(({ inUse }) => inUse)).sort((a, b) => a.localeCompare(b, "en", { numeric: true })),
    newest: state === "unknown" ? first.newest : undefined,
    between: state === "unknown" ? first.cause : "",
  };
}

function behindRow(
  group: [Behind, ...Behind[]],
  moves: JudgedMove[],
  provider: string,
  { path, flags }: Invocation,
): { row: InventoryRow; effort: number[] } {
  const [{ subject, lag }] = group.sort((a, b) => compareVersions(a.lag.from, b.lag.from));
  const base = plainRow(group);
  const rootsWhere = (test: (move: JudgedMove) => boolean): string[] =>
    unique(moves.filter(test).map(({ change }) => change.root));
  const blocked = rootsWhere(({ findings }) => findings.some(({ severity }) => severity === "error"));
  const warned = rootsWhere(({ findings }) => findings.length > 0);
  const unexamined = rootsWhere(({ change }) => change.coverage !== "full");
  const risks = ["low", "medium", "high"] as const;
  const risk = risks.findLast((each) => moves.some(({ change }) => change.risk === each)) ?? "medium";
  const move = moveBetween(lag.from, lag.newest.version);
  const findings = unique(moves.flatMap((each) => each.findings)).sort(
    (a, b) => Number(b.severity === "error") - Number(a.severity === "error"),
  );

  const command = (verb: string): string =>
    shellLine(["tflockguard", verb, provider, lag.newest.name, pathWord(path), ...flags]);
  const canMove = base.roots.some((root) => !blocked.includes(root) && !unexamined.includes(root));
  const next = [warned.length + unexamined.length > 0 && command("preview"), canMove && command("upgrade")];
  const admitted = unique(group.flatMap((each) => each.lag.admitted ?? []));
  const row: InventoryRow = {
    ...{ ...base, risk, move, findings, newest: lag.newest.name, releases: lag.releases },
    admitted: admitted.sort((a, b) => a.localeCompare(b, "en", { numeric: true })),
    between: describe(moves, findings, subject, { all: base.roots, warned, unexamined }),
    next: subject === "provider" ? next.filter((each) => each !== false) : [],
  };
  const grade = blocked.length ? 3 : unexamined.length ? 2 : warned.length ? 1 : 0;
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const size = ["patch", "minor", "major"].indexOf(move ?? "");
  return { row, effort: [risks.indexOf(risk), grade, errors, findings.length, size, lag.releases] };
}

function byEffort(a: number[], b: number[]): number {
  return a.map((value, index) => value - (b[index] ?? 0)).find(Boolean) ?? 0;
}

function describe(
  moves: JudgedMove[],
  findings: Finding[],
  subject: Standing["subject"],
  { all, warned, unexamined }: Record<"all" | "warned" | "unexamined", string[]>,
): string {
  const where = (roots: string[]): string => (roots.length < all.length ? ` in ${count(roots.length, "root")}` : "");
  const clear = all.filter((root) => !warned.includes(root) && !unexamined.includes(root));
  const reasons = Array.from(groupBy(findings, ({ rule }) => rule).values(), (same) => reasonFor(same, subject));
  const shortfalls = moves.flatMap(({ change }) => /(?:not|partly) checked: .*/.exec(change.why) ?? []);
  const [[commonest = ""] = [], ...rarer] = [...groupBy(shortfalls, (text) => text).values()].sort(
    (a, b) => b.length - a.length,
  );
  return [
    clear.length > 0 && `nothing found${where(clear)}`,
    reasons.length > 0 && listOf(unique(reasons), MAX_REASONS) + where(warned),
    unexamined.length > 0 && commonest.replace(":", `${where(unexamined)}:${rarer.length ? " mostly" : ""}`),
  ]
    .filter(Boolean)
    .join("; ");
}

function reasonFor(same: [Finding, ...Finding[]], subject: Standing["subject"]): string {
  const [first] = same;
  const info = infoOf(first);
  if (first.rule === "constraint-conflict" || first.rule === "lock-version-mismatch") {
    const providers = unique(same.map(({ provider = "" }) => code(shortName(provider))));
    return subject === "module" ? `needs another version of ${listOf(providers)}` : "a module holds it back";
  }
  const places = unique(same.map(({ file, address }) => `${file} ${address}`));
  return info?.reason?.(places.length, first.severity === info.severity) ?? code(first.rule);
}
