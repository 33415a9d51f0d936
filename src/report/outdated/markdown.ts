import { code, count, listOf } from "../../common/wording.js";
import type { Inventory } from "../../estate/outdated.js";
import type { InventoryRow } from "../../estate/rows.js";
import { groupByCause } from "../alike.js";
import { gapItem } from "../markdown.js";
import { RISK_LABEL, tableHead } from "../markdown/changes.js";
import { findingInBrief, findingInFull } from "../markdown/findings.js";
import { codeSpan, prose, tableRow } from "../markdown/inline.js";
import { layOut, type MarkdownSection } from "../markdown/layout.js";

import { COLUMNS, distance, gapsBeyondRows, nameOfRow, spread, summaryOf, unreadable, upToDate } from "./cells.js";

/** GitHub drops a job summary of more than 1 MiB, and says nothing. */
const MAX_BYTES = 1_000_000;

export function renderInventoryMarkdown(inventory: Inventory): string {
  const { rows } = inventory;
  const [current, faults, gaps] = [upToDate(inventory), unreadable(inventory), gapsBeyondRows(inventory)];
  const sections: MarkdownSection[] = [
    { items: [`### tflockguard outdated: ${summaryOf(inventory)}`] },
    {
      lead: tableHead([...COLUMNS, "Next"]),
      items: rows.filter(({ state }) => state !== "current").map(rowLine),
    },
    { lead: "**Could not be read**\n", items: faults.map((finding) => findingInBrief(finding, undefined, true)) },
    ...rows.map(obstacles),

    { fold: `Not checked (${gaps.length})`, items: gaps.map(gapItem) },
    {
      fold: `Up to date (${current.length})`,
      items: current.map((row) => `- ${codeSpan(nameOfRow(row))} ${spread(row.inUse, codeSpan)}`),
    },
  ];
  return layOut(sections, MAX_BYTES, "The JSON report has them all.");
}

function rowLine(row: InventoryRow): string {
  const { risk, roots, places, inUse, admitted, newest, between, shortfall, next, stopover } = row;
  const steps = [...next.map(code), ...(stopover ? [`or, within the constraints, ${code(stopover)}`] : [])];
  return tableRow([
    risk ? RISK_LABEL[risk] : "⚪\u00a0unknown",
    codeSpan(nameOfRow(row)),
    listOf(roots.map(codeSpan), 1),
    spread(inUse, codeSpan),
    spread(admitted, codeSpan),
    newest ? codeSpan(newest) : "?",
    distance(row),
    prose(shortfall ? `${between}: ${shortfall}` : between).replace(/(not|partly) (checked|looked up)/, "**$&**"),
    steps.map(prose).join("<br>") || (risk && places.length ? `edit ${listOf(places.map(codeSpan), 1)}` : ""),
  ]);
}

/** The words on a fold go into HTML, so a name goes there only as far as it is plain. */
function obstacles(row: InventoryRow): MarkdownSection {
  const name = `${nameOfRow(row)} ${row.newest}`.replace(/[^\w ./+-]/g, "?");
  return {
    fold: `<code>${name}</code>: ${count(row.findings.length, "finding")}`,
    items: groupByCause(row.findings).map((alike) => findingInFull(alike, undefined, true)),
    spaced: true,
  };
}
