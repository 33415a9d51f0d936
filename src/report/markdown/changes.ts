import { groupBy, unique } from "../../common/collections.js";
import type { Change, Review } from "../../common/result.js";
import { count, listOf } from "../../common/wording.js";
import { shortName } from "../../terraform/provider-address.js";
import { moveBetween, parseVersion } from "../../terraform/version.js";
import { riskiestFirst } from "../priority.js";
import { workOfRoots } from "../tally.js";
import { codeSpan, prose, tableRow } from "./inline.js";
import type { MarkdownSection } from "./layout.js";

/** More rows would push the findings off the first screen. */
const OPEN_ROWS = 10;
// A no-break space keeps each mark beside its word in a narrow column.
export const RISK_LABEL = { high: "🔴\u00a0high", medium: "🟡\u00a0medium", low: "🟢\u00a0low" };

type Row = [Change, ...Change[]];

/** A version that is first written down or is gone gives a reviewer nothing to weigh, unless a finding says otherwise. */
const BOOKKEEPING: Partial<Record<Change["kind"], string>> = {
  added: "added",
  removed: "removed",
  locked: "now locked",
  hashes: "with new checksums",
  constraint: "at the same version under other constraints",
};

/** One row for each upgrade, riskiest first, however many calls and roots make it and whichever version they start from. */
export function changeTables(all: Change[], isBrief: boolean): MarkdownSection[] {
  const isMinor = ({ kind, risk, subject, from, to }: Change): boolean =>
    isBrief &&
    risk === "low" &&
    subject === "provider" &&
    kind in BOOKKEEPING &&
    (kind !== "constraint" || (to !== null && from === to));
  const changes = all.map(asReleases);
  const shown = changes.filter((change) => !isMinor(change));
  const upgrades = groupBy(riskiestFirst(shown), (change) => {
    const isMove =
      ["major", "minor", "patch"].includes(change.kind) || (change.subject === "module" && change.to !== null);
    return JSON.stringify([
      change.subject,
      nameOf(change),
      isMove || change.kind,
      target(change),
      change.kind === "source" && change.fromAddress,
    ]);
  });
  const subject = shown.every((change) => change.subject === "provider") ? "Provider" : "What";
  const rows = [...upgrades.values()].map(upgradeRow);
  const lead = tableHead([subject, "Change", "Risk", "Roots", "Why"]);
  const minor = Array.from(
    groupBy(changes.filter(isMinor), ({ kind }) => kind),
    ([kind, same]) => {
      const [names = [], roots = []] = [same.map(nameOf), same.map(({ root }) => root)].map(unique);
      return `${listOf(names.map(prose))} ${BOOKKEEPING[kind]} in ${roots.length > 1 ? count(roots.length, "root") : codeSpan(roots[0] ?? "")}`;
    },
  );
  return [
    { lead, items: rows.slice(0, OPEN_ROWS) },
    { items: minor.length ? [`Providers: ${minor.join("; ")}.`] : [] },
    {
      lead,
      items: rows.slice(OPEN_ROWS),
      fold: count(rows.length - OPEN_ROWS, "more change"),
      most: isBrief ? OPEN_ROWS : undefined,
    },
  ];
}

/** Roots word their ranges in many ways. What a reviewer weighs is the release that each side selects. */
function asReleases(change: Change): Change {
  const [from, to] = [change.from ?? change.fromNewest, change.to ?? change.toNewest];
  const [old, next] = [from, to].map((text) => (text ? parseVersion(text) : undefined));
  if (change.kind !== "constraint" && change.kind !== "major") return change;
  if (!(change.fromNewest ?? change.toNewest) || !old || !next) return change;
  return { ...change, from: old.text, to: next.text, kind: moveBetween(old, next) ?? "constraint" };
}

/** For a preview: what each root needs. */
export function workTable(review: Review): MarkdownSection {
  const items = workOfRoots(review).map(({ path, change, work }) =>
    tableRow([codeSpan(path), movement([change]), RISK_LABEL[change.risk], work]),
  );
  return { lead: tableHead(["Root", "Change", "Risk", "Work"]), items: items.length > 1 ? items : [] };
}

export function tableHead(cells: string[]): string {
  return `${tableRow(cells)}\n|${"---|".repeat(cells.length)}`;
}

function upgradeRow(upgrade: Row): string {
  const [worst] = upgrade;
  const roots = unique(upgrade.map((change) => change.root));
  const alike = unique(upgrade.filter((change) => change.why === worst.why).map((change) => change.root));
  const where = alike.length === 1 ? codeSpan(worst.root) : count(alike.length, "root");
  return tableRow([
    prose(nameOf(worst)),
    movement(upgrade),
    RISK_LABEL[worst.risk],
    codeSpan(worst.root) + (roots.length > 1 ? ` and ${roots.length - 1} more` : ""),
    prose(worst.why).replace(/(not|partly) checked(?=:)/, "**$&**") +
      (worst.why && alike.length < roots.length ? ` (in ${where})` : ""),
  ]);
}

/** A module goes by its source, without what every git address repeats. */
function nameOf({ subject, address, source }: Change): string {
  if (source)
    return source
      .replace(/^(git::)?((https|ssh|tfr):\/\/\/?)?(git@)?(github\.com[:/])?/, "")
      .replace(/\.git(?=$|\/\/)/, "");
  return subject === "root" ? "root" : shortName(address);
}

function target({ to, toConstraint }: Change): string {
  return version(to, toConstraint);
}

function version(exact: string | null, range: string | undefined): string {
  return exact ? prose(exact.replace(/^([\da-f]{7})[\da-f]{33,}$/, "$1")) : codeSpan(range ?? "");
}

function movement(upgrade: Row): string {
  const [change] = upgrade;
  const origins = (show: (change: Change) => string): string => listOf(unique(upgrade.map(show)).filter(Boolean), 2);
  const from = origins((each) => version(each.from, each.fromConstraint));
  const to = target(change);
  const arrow = (before: string, after: string): string =>
    `${before || "any"} → ${change.risk === "low" ? after || "any" : `**${after || "any"}**`} (${change.kind})`;

  switch (change.kind) {
    case "added":
      return to ? `added at ${to}` : "added";
    case "removed":
      return from ? `removed, was ${from}` : "removed";
    case "locked":
      return `now locked at ${to}`;
    case "unlocked":
      return `no longer locked, was ${from}`;
    case "hashes":
      return `checksums of ${to} changed`;
    case "renamed":
      return `renamed from ${origins((each) => codeSpan(each.fromRoot ?? each.fromAddress ?? ""))}`;
    case "source":
      return change.fromAddress ? arrow(codeSpan(change.fromAddress), codeSpan(change.address)) : arrow(from, to);
    case "constraint":
      // A locked version stays where it is when only its range moves, so the ranges are the news.
      return arrow(
        origins((each) => version(each.fromConstraint === undefined ? each.from : null, each.fromConstraint)),
        version(change.toConstraint === undefined ? change.to : null, change.toConstraint),
      );
    default:
      return arrow(from, to);
  }
}
