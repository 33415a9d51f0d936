// One row for each provider or module, across all the roots that use it.
import { byText, groupBy, unique } from "../common/collections.js";
import { type Change, type Finding, isIntroduced, type Review } from "../common/result.js";
import { pathWord, shellLine } from "../common/shell.js";
import { infoOf } from "../rules/catalog.js";
import { compareVersions, type Move, moveBetween } from "../terraform/version.js";
import { describeProspect, type JudgedMove, type Prospect, prospectOf } from "./prospect.js";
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
  /** For a module, the lines that choose its version. */
  places: string[];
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
  /** Why some roots were not checked in full, and what would close the gap; "" if all were. */
  shortfall: string;
  /** The errors and warnings that stand between, worst first. */
  findings: Finding[];
  /** Shell commands, the first to run first. */
  next: string[];
  /** Where the newest takes work: the command that goes only as far as the constraints allow. */
  stopover?: string;
}

type Behind = Standing & { state: "behind" };

const RISKS = ["low", "medium", "high"] as const;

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
    places: unique(group.flatMap(({ place }) => place ?? [])),
    inUse: ascending(group.map(({ inUse }) => inUse)),
    newest: state === "unknown" ? first.newest : undefined,
    between: state === "unknown" ? first.cause : "",
    shortfall: "",
  };
}

function behindRow(
  group: [Behind, ...Behind[]],
  moves: JudgedMove[],
  provider: string,
  invocation: Invocation,
): { row: InventoryRow; effort: number[] } {
  const [{ subject, lag }] = group.sort((a, b) => compareVersions(a.lag.from, b.lag.from));
  const prospect = prospectOf(moves);
  const { findings, blocked, warned, unexamined } = prospect;
  const risk = RISKS.findLast((each) => moves.some(({ change }) => change.risk === each)) ?? "medium";
  const move = moveBetween(lag.from, lag.newest.version);
  const row: InventoryRow = {
    ...{ ...plainRow(group), risk, move, findings, newest: lag.newest.name, releases: lag.releases },
    admitted: ascending(group.flatMap((each) => each.lag.admitted ?? [])),
    ...describeProspect(prospect, subject),
  };
  if (subject === "provider") Object.assign(row, commandsFor(row, prospect, provider, invocation));
  const grade = blocked.size ? 3 : unexamined.size ? 2 : warned.size ? 1 : 0;
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const size = ["patch", "minor", "major"].indexOf(move ?? "");
  return { row, effort: [RISKS.indexOf(risk), grade, errors, findings.length, size, lag.releases] };
}

function commandsFor(
  { name, roots, newest = "", inUse: [oldest], admitted: [lowest] }: InventoryRow,
  { blocked, warned, unexamined, needsProbe }: Prospect,
  provider: string,
  { path, flags }: Invocation,
): Pick<InventoryRow, "next" | "stopover"> {
  const command = (verb: string, version: string, ...more: string[]): string =>
    shellLine(["tflockguard", verb, provider, version, pathWord(path), ...flags, ...more]);
  const probe = needsProbe ? [`--probe=${name}`] : [];
  const canMove = roots.some((root) => !blocked.has(root) && !unexamined.has(root));
  const hasStopover = blocked.size > 0 && lowest !== undefined && lowest !== newest && lowest !== oldest;
  return {
    next: [
      ...(warned.size + unexamined.size ? [command("preview", newest, ...probe)] : []),
      ...(canMove ? [command("upgrade", newest)] : []),
    ],
    stopover: hasStopover ? command("upgrade", lowest) : undefined,
  };
}

function ascending(versions: string[]): string[] {
  return unique(versions).sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
}

function byEffort(a: number[], b: number[]): number {
  return a.map((value, index) => value - (b[index] ?? 0)).find(Boolean) ?? 0;
}
