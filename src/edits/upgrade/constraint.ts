// Makes a constraint admit a later version, and keeps its operators, spacing and precision.
import { type Dialect, parseConstraint, type Term } from "../../terraform/constraint.js";
import { satisfies, widthOf, WIDTHS } from "../../terraform/range.js";
import type { Version } from "../../terraform/version.js";

const WRITTEN_VERSION = /\d\S*/;

/** Only upper bounds and pins move, so the result may still not admit the version. */
export function movedConstraint(text: string, version: Version, dialect: Dialect): string {
  const rewrite = (from: string, change: (written: string, term: Term) => string): string =>
    from
      .split(",")
      .map((written) => {
        const [term] = parseConstraint(written, dialect) ?? [];
        return term ? change(written, term) : written;
      })
      .join(",");
  const width = (of: string): number => WIDTHS.indexOf(widthOf(parseConstraint(of, dialect) ?? []));

  const moved = rewrite(text, (written, term) =>
    satisfies(term, version) ? written : written.replace(WRITTEN_VERSION, (old) => boundFor(term, old, version)),
  );
  // `>= 5.0, < 6.0` means one major, so the floor follows the ceiling.
  return width(moved) <= width(text)
    ? moved
    : rewrite(moved, (written, { operator }) =>
        operator === ">" || operator === ">="
          ? written.replace(/>=?/, ">=").replace(WRITTEN_VERSION, (old) => spell(segmentsOf(version), old, true))
          : written,
      );
}

function boundFor({ operator, version: bound }: Term, written: string, version: Version): string {
  const { major, minor, patch } = version;
  if (operator === "=") return version.text;
  if (operator === ">" || operator === ">=" || operator === "!=" || bound.order.compare(version.order) > 0)
    return written;
  if (operator !== "<") return spell(segmentsOf(version), written, operator === "~>");
  const next = bound.patch ? [major, minor, patch + 1] : bound.minor ? [major, minor + 1, 0] : [major + 1, 0, 0];
  return spell(next, written, false);
}

function segmentsOf({ major, minor, patch }: Version): number[] {
  return [major, minor, patch];
}

/** With as many segments as the model has, and more where rounding down would change the meaning. */
function spell(segments: number[], model: string, mayRound: boolean): string {
  const written = model.replace(/[-+].*/, "").split(".").length;
  return segments.slice(0, Math.max(written, mayRound ? 0 : segments.findLastIndex(Boolean) + 1)).join(".");
}
