import { groupBy, unique } from "../../common/collections.js";
import type { Change, Review } from "../../common/result.js";
import { count, listOf } from "../../common/wording.js";
import { shortName } from "../../terraform/provider-address.js";
import { riskiestFirst } from "../priority.js";
import { tally, workByRoot } from "../tally.js";
import { codeSpan, prose, tableRow } from "./inline.js";
import type { Section } from "./layout.js";

/** More rows would push the findings off the first screen. */
const OPEN_ROWS = 10;
// A no-break space keeps each mark beside its word in a narrow column.
const RISK_LABEL = { high: "🔴\u00a0high", medium: "🟡\u00a0medium", low: "🟢\u00a0low" };

type Upgrade = [Change, ...Change[]];

/** One row for each upgrade, riskiest first, however many roots make it and whichever version they start from. */
export function changeTables(changes: Change[]): Section[] {
  const upgrades = groupBy(riskiestFirst(changes), (change) =>
    JSON.stringify([change.subject, nameOf(change), change.kind, target(change), change.fromAddress]),
  );
  const subject = changes.every((change) => change.subject === "provider") ? "Provider" : "What";
  const rows = [...upgrades.values()].map(upgradeRow);
  const lead = tableHead([subject, "Change", "Risk", "Roots", "Why"]);
  return [
    { lead, items: rows.slice(0, OPEN_ROWS) },
    { lead, items: rows.slice(OPEN_ROWS), fold: count(rows.length - OPEN_ROWS, "more change") },
  ];
}

/** For a preview: what each root needs, in the order that the review gives. */
export function workTable({ roots, changes, findings }: Review): Section {
  const changesByRoot = groupBy(changes, (change) => change.root);
  const work = workByRoot(findings);
  const items = roots.flatMap(({ path }) => {
    const [change] = changesByRoot.get(path) ?? [];
    if (!change) return [];
    const amounts = tally(work.get(path) ?? [], ["error", "warning"]);
    return [tableRow([codeSpan(path), movement([change]), RISK_LABEL[change.risk], amounts || "none found"])];
  });
  return { lead: tableHead(["Root", "Change", "Risk", "Work"]), items: items.length > 1 ? items : [] };
}

function tableHead(cells: string[]): string {
  return `${tableRow(cells)}\n|${"---|".repeat(cells.length)}`;
}

function upgradeRow(upgrade: Upgrade): string {
  const [worst] = upgrade;
  const roots = unique(upgrade.map((change) => change.root));
  const alike = unique(upgrade.filter((change) => change.why === worst.why).map((change) => change.root));
  const where = alike.length === 1 ? codeSpan(worst.root) : count(alike.length, "root");
  return tableRow([
    prose(nameOf(worst)),
    movement(upgrade),
    RISK_LABEL[worst.risk],
    codeSpan(worst.root) + (roots.length > 1 ? ` and ${roots.length - 1} more` : ""),
    prose(worst.why) + (worst.why && alike.length < roots.length ? ` (in ${where})` : ""),
  ]);
}

function nameOf({ subject, address }: Change): string {
  return subject === "root" ? "root" : shortName(address);
}

function target({ to, toConstraint }: Change): string {
  return version(to, toConstraint);
}

function version(exact: string | null, range: string | undefined): string {
  return exact ? prose(exact) : codeSpan(range ?? "");
}

function movement(upgrade: Upgrade): string {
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
