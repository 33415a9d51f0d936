// What one upgrade would meet in all its roots, in a few words.
import { groupBy, unique } from "../common/collections.js";
import { parentOf } from "../common/paths.js";
import type { Change, Finding } from "../common/result.js";
import { code, count, listOf } from "../common/wording.js";
import { mayProbe } from "../providers/permission.js";
import { infoOf } from "../rules/catalog.js";
import { shortName } from "../terraform/provider-address.js";

/** One root's move, with the findings that ask for work. */
export interface JudgedMove {
  change: Change;
  findings: Finding[];
}

/** Each set holds the paths of roots. */
export interface Prospect {
  moves: JudgedMove[];
  /** Errors first. */
  findings: Finding[];
  all: Set<string>;
  blocked: Set<string>;
  warned: Set<string>;
  unexamined: Set<string>;
  /** Its binaries would tell more, and `preview` runs them only if it is told to. */
  needsProbe: boolean;
}

const MAX_REASONS = 2;
/** The advice of a change's `why` is worded for the Action, and an inventory has only flags. */
const ADD_PROBE = /add `probe: [^`]*`/;

export function prospectOf(moves: JudgedMove[]): Prospect {
  const rootsWhere = (test: (move: JudgedMove) => boolean): Set<string> =>
    new Set(moves.filter(test).map(({ change }) => change.root));
  const isError = ({ severity }: Finding): boolean => severity === "error";
  return {
    moves,
    findings: unique(moves.flatMap(({ findings }) => findings)).sort((a, b) => Number(isError(b)) - Number(isError(a))),
    all: rootsWhere(() => true),
    blocked: rootsWhere(({ findings }) => findings.some(isError)),
    warned: rootsWhere(({ findings }) => findings.length > 0),
    unexamined: rootsWhere(({ change }) => change.coverage !== "full"),
    needsProbe: moves.some(({ change }) => ADD_PROBE.test(change.why) && mayProbe(change.address) === "no"),
  };
}

export function describeProspect(
  prospect: Prospect,
  subject: Change["subject"],
): { between: string; shortfall: string } {
  const { moves, findings, all, warned, unexamined, needsProbe } = prospect;
  const where = (amount: number): string => (amount < all.size ? ` (${count(amount, "root")})` : "");
  const clear = [...all].filter((root) => !warned.has(root) && !unexamined.has(root)).length;
  const reasons = unique(
    Array.from(groupBy(findings, ({ rule }) => rule).values(), (same) => reasonFor(same, subject)),
  );
  const shown = reasons.length > MAX_REASONS ? [...reasons.slice(0, MAX_REASONS), "and more"] : reasons;
  const degree = moves.some(({ change }) => change.coverage === "partial") ? "partly" : "not";
  const between = [
    clear > 0 && `nothing found${where(clear)}`,
    shown.length > 0 && shown.join(", ") + where(warned.size),
    unexamined.size > 0 && `${degree} checked${where(unexamined.size)}`,
  ];

  const causes = moves.flatMap(({ change }) => /(?<=(?:not|partly) checked: ).*/.exec(change.why) ?? []);
  const [commonest, ...rarer] = [...groupBy(causes, (text) => text).values()].sort((a, b) => b.length - a.length);
  const advice = needsProbe
    ? `if you trust its makers, ${code("preview")} with ${code("--probe")} runs its binaries`
    : `${code("preview")} asks its binaries`;
  const shortfall = commonest ? (rarer.length ? "for instance, " : "") + commonest[0].replace(ADD_PROBE, advice) : "";
  return { between: between.filter(Boolean).join("; "), shortfall };
}

function reasonFor(same: [Finding, ...Finding[]], subject: Change["subject"]): string {
  const [first] = same;
  const info = infoOf(first);
  if (first.rule === "constraint-conflict" || first.rule === "lock-version-mismatch") {
    const providers = unique(same.map(({ provider = "" }) => code(shortName(provider))));
    return subject === "module" ? `needs another version of ${listOf(providers)}` : "a module holds it back";
  }
  if (first.rule === "upgrade-stacked-provider") return "another provider is configured from it";
  const places = unique(same.map(({ file, address }) => `${parentOf(file)} ${address}`));
  return info?.reason?.(places.length, first.severity === info.severity) ?? code(first.rule);
}
