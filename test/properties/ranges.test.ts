import fc from "fast-check";
import { expect, test } from "vitest";
import { formatConstraint, parseConstraint } from "../../src/terraform/constraint.js";
import { admits, lowest, widthOf } from "../../src/terraform/range.js";
import { release } from "../../src/terraform/version.js";
import { RUNS } from "./generators.js";

const term = fc.tuple(
  fc.constantFrom("=", "!=", ">", ">=", ">=", "<", "<=", "~>", "~>"),
  fc.array(fc.nat(2), { minLength: 1, maxLength: 3 }),
);
const constraint = fc.array(term, { minLength: 1, maxLength: 4 });
const textOf = (terms) => terms.map(([operator, segments]) => `${operator} ${segments.join(".")}`).join(", ");

/** Wider than any bound in a term, so that an open end shows. */
const SEGMENTS = [0, 1, 2, 3, 4, 5, 6];
const VERSIONS = SEGMENTS.flatMap((major) =>
  SEGMENTS.flatMap((minor) => SEGMENTS.map((patch) => [major, minor, patch])),
);

/** The meaning of one term, written independently of the product. */
function holds([operator, segments], version) {
  const number = ([major, minor = 0, patch = 0]) => major * 100 + minor * 10 + patch;
  const difference = number(version) - number(segments);
  const sharesPrefix = segments
    .slice(0, Math.max(1, segments.length - 1))
    .every((segment, index) => version[index] === segment);
  const results = {
    "=": !difference,
    "!=": !!difference,
    ">": difference > 0,
    ">=": difference >= 0,
    "<": difference < 0,
    "<=": difference <= 0,
  };
  return results[operator] ?? (difference >= 0 && sharesPrefix);
}

test("taking constraints together agrees with testing each version", () => {
  fc.assert(
    fc.property(constraint, (generated) => {
      const terms = parseConstraint(textOf(generated), "provider");
      const allowed = VERSIONS.filter((version) => generated.every((each) => holds(each, version)));
      expect(VERSIONS.filter((version) => admits(terms, release(...version)))).toEqual(allowed);
      expect(lowest(terms)?.text).toBe(allowed[0]?.join("."));
      if (!allowed.length) return;
      const spread = (length) => new Set(allowed.map((version) => version.slice(0, length).join())).size;
      const width =
        allowed.at(-1)[0] === 6
          ? "unbounded"
          : spread(1) > 1
            ? "majors"
            : spread(2) > 1
              ? "major"
              : spread(3) > 1
                ? "minor"
                : "exact";
      expect(widthOf(terms)).toBe(width);
    }),
    { ...RUNS, numRuns: 2000 },
  );
});

test("the lock's form of a constraint means the same, and is its own normal form", () => {
  fc.assert(
    fc.property(constraint, (generated) => {
      const terms = parseConstraint(textOf(generated), "provider");
      const again = parseConstraint(formatConstraint(terms), "provider");
      expect(formatConstraint(again)).toBe(formatConstraint(terms));
      const admitted = (these) => VERSIONS.filter((version) => admits(these, release(...version)));
      expect(admitted(again)).toEqual(admitted(terms));
    }),
    RUNS,
  );
});
