import type { Inventory } from "../../estate/outdated.js";
import { jsonText, toReport } from "../json.js";
import type { Report, ReportInventoryRow } from "../json-types.js";

export function renderInventoryJson({ review, rows }: Inventory): string {
  const inventory = rows.map(
    ({
      subject,
      name,
      state,
      roots,
      inUse,
      admitted,
      newest,
      risk,
      between,
      shortfall,
      next,
      stopover,
    }): ReportInventoryRow => ({
      ...{ subject, name, state, roots, inUse, admitted },
      ...{
        newest: newest ?? null,
        risk: risk ?? null,
        between,
        shortfall,
        next: stopover ? [...next, stopover] : next,
      },
    }),
  );
  return jsonText({ ...toReport(review), inventory } satisfies Report);
}
