// What the text and the Markdown of an inventory share, as plain text in which backticks mark code.
import { groupBy, unique } from "../../common/collections.js";
import { type Finding, type Gap, isIntroduced } from "../../common/result.js";
import { count, listOf } from "../../common/wording.js";
import type { Inventory } from "../../estate/outdated.js";
import type { InventoryRow } from "../../estate/rows.js";
import { infoOf } from "../../rules/catalog.js";

export const COLUMNS = [
  "Risk",
  "Provider or module",
  "Roots",
  "In use",
  "Admitted",
  "Newest",
  "Behind",
  "What stands between",
];

export function nameOfRow({ name }: InventoryRow): string {
  return name.replace(/^github\.com\//, "");
}

/** The ends of a list of versions. */
export function spread(versions: string[], show: (version: string) => string): string {
  const ends = versions.length > 2 ? [versions[0] ?? "", versions.at(-1) ?? ""] : versions;
  const short = ends.map((version) => show(version.replace(/^([\da-f]{7})[\da-f]{33,}$/, "$1")));
  return short.join(versions.length > 2 ? " … " : ", ") || "-";
}

export function distance({ move, releases }: InventoryRow): string {
  return releases === undefined ? "?" : `${releases} (${move})`;
}

/** Those that are current wherever they are used, and known to be. */
export function upToDate({ rows }: Inventory): InventoryRow[] {
  const byName = groupBy(rows, ({ subject, name }) => `${subject} ${name}`);
  return [...byName.values()].flatMap(([first]) => (first.state === "current" ? first : []));
}

export function summaryOf(inventory: Inventory): string {
  const { rows, review } = inventory;
  if (!review.roots.length) return "no Terraform roots found";
  const amount = (state: InventoryRow["state"]): number =>
    unique(rows.filter((row) => row.state === state).map(({ subject, name }) => `${subject} ${name}`)).length;
  const tallies = {
    behind: amount("behind"),
    "not known": amount("unknown"),
    "up to date": upToDate(inventory).length,
  };
  const said = Object.entries(tallies).flatMap(([words, number]) => (number ? `${number} ${words}` : []));
  const roots = count(review.roots.length, "root");
  return said.length ? `${listOf(said)}, in ${roots}` : `no provider or remote module found in ${roots}`;
}

/** What keeps a root from being read, whichever upgrade it is about. */
export function unreadable({ review }: Inventory): Finding[] {
  return review.findings.filter(
    (finding) => isIntroduced(finding) && (infoOf(finding)?.isUnreadable ?? finding.rule === "constraint-invalid"),
  );
}

/** Each row says what its own facts lack, once for all the versions that its roots start from. */
export function gapsBeyondRows({ review }: Inventory): Gap[] {
  return review.gaps.filter(({ code }) => code !== "no-provider-facts");
}
