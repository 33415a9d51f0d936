// As in the text report, every line starts with words or marks of ours, so that no name can be a workflow command.
import picocolors from "picocolors";
import { code, count, inert, listOf, shorten } from "../../common/wording.js";
import type { Inventory } from "../../estate/outdated.js";
import type { InventoryRow } from "../../estate/rows.js";
import { groupByCause } from "../alike.js";
import { RISK_TONES } from "../text/changes.js";
import { findingInBrief } from "../text/findings.js";
import { type Colours, item, type Section, sectionLines } from "../text/style.js";
import { COLUMNS, distance, gapsBeyondRows, nameOfRow, spread, summaryOf, unreadable, upToDate } from "./cells.js";

const MAX_CAUSES = 3;
const MAX_GAPS = 10;
/** A longer cell pushes its own row to the right, and no other. */
const MAX_WIDTH = 90;
const MAX_CELL = 300;

export function renderInventoryText(inventory: Inventory, { colour }: { colour: boolean }): string {
  const paint = picocolors.createColors(colour);
  const shown = inventory.rows.filter(({ state }) => state !== "current");
  const table = shown.length ? tableLines(shown, paint) : [];
  const gaps = gapsBeyondRows(inventory).map(({ message, roots = [] }) =>
    item(roots.length ? `${message} (${listOf(roots, 2)})` : message),
  );
  const sections: Section[] = [
    ...shown.filter(({ state }) => state === "behind").map((row) => stepsOf(row, paint)),
    {
      heading: "Up to date",
      lines: upToDate(inventory).map((row) => item(`${nameOfRow(row)} ${spread(row.inUse, String)}`)),
    },
    { heading: "Could not be read", lines: firstOf(unreadable(inventory).map(findingInBrief)) },
    { heading: "Not checked", lines: firstOf(gaps) },
  ];
  const rest = sections.flatMap((section) => sectionLines(section, paint));
  return [...table, ...rest, `${paint.bold("Outdated")}: ${summaryOf(inventory)}.`, ""].join("\n");
}

function firstOf(lines: string[]): string[] {
  const left = lines.length - MAX_GAPS;
  return left > 0 ? [...lines.slice(0, MAX_GAPS), item(`And ${left} more, which --format markdown lists.`)] : lines;
}

function tableLines(rows: InventoryRow[], paint: Colours): string[] {
  const cells = rows.map(cellsOf);
  const widths = COLUMNS.map((title, column) =>
    Math.max(title.length, ...cells.map((row) => row[column]?.length ?? 0).filter((width) => width <= MAX_WIDTH)),
  );
  const line = (row: string[], tone: (text: string) => string = String): string =>
    row
      .map((cell, column) => (column ? String : tone)(cell.padEnd(widths[column] ?? 0)))
      .join("  ")
      .trimEnd();
  return [
    paint.bold(line(COLUMNS)),
    ...rows.map(({ risk }, index) => line(cells[index] ?? [], risk ? paint[RISK_TONES[risk]] : paint.dim)),
    "",
  ];
}

function cellsOf(row: InventoryRow): string[] {
  const { risk = "unknown", roots, inUse, admitted, newest = "?", between } = row;
  const versions = [spread(inUse, String), spread(admitted, String), newest];
  const cells = [risk, nameOfRow(row), `${roots.length}`, ...versions, distance(row), between];
  return cells.map((cell) => inert(shorten(cell, MAX_CELL)));
}

function stepsOf(row: InventoryRow, paint: Colours): Section {
  const { subject, newest, roots, findings, shortfall, next, stopover } = row;
  const causes = groupByCause(findings);
  const left = causes.slice(MAX_CAUSES).flat().length;
  const lines = causes.slice(0, MAX_CAUSES).map(([{ file, line, title, argument }, ...repeats]) => {
    const about = argument && !title.includes(code(argument)) ? ` (${code(argument)})` : "";
    return `${file}:${line} ${title}${about}${repeats.length ? `, and ${repeats.length} more like it` : ""}`;
  });
  if (left) lines.push(`And ${count(left, "more finding")}, which --format markdown lists.`);
  if (shortfall) lines.push(`Not checked in full: ${shortfall}.`);
  if (subject === "module") lines.push(`Its version is chosen at ${listOf(row.places, 2)}.`);
  return {
    heading: `To ${nameOfRow(row)} ${newest}, in ${listOf(roots, 2)}`,
    lines: [
      ...lines.map(item),
      ...next.map((command) => `  ${paint.green("run:")} ${inert(command)}`),
      ...(stopover ? [`  ${paint.green("or, within the constraints:")} ${inert(stopover)}`] : []),
    ],
  };
}
