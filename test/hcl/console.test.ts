import { beforeAll, expect, test } from "vitest";
import { compareAll } from "../../scripts/console/compare.js";
import { compareRandom } from "../../scripts/console/random.js";
import { defaultScope } from "../../scripts/console/scope.js";
import { loadLibraries } from "../../src/hcl/evaluator/evaluate.js";
import { requireTool } from "../support/tools.js";
import { DECLARATIONS, EXAMPLES } from "./examples.js";
import { parse } from "./support.js";

const having = (comparisons, ...outcomes) => comparisons.filter(({ outcome }) => outcomes.includes(outcome));

beforeAll(() => loadLibraries());

test("terraform console agrees with the examples", (context) => {
  requireTool(context, "terraform");
  const texts = EXAMPLES.map(([text]) => text);
  const comparisons = compareAll(DECLARATIONS, defaultScope(parse(DECLARATIONS)), texts);
  expect(having(comparisons, "differs", "unconfirmed")).toEqual([]);
});

test("terraform console agrees on random expressions and variables", (context) => {
  requireTool(context, "terraform");
  const comparisons = compareRandom(1, 1000);
  expect(having(comparisons, "differs")).toEqual([]);
  expect(having(comparisons, "same").length).toBeGreaterThan(400);
});

test("the comparison notices a wrong value, type or error", (context) => {
  requireTool(context, "terraform");
  const theirs = { 1: "1.00000000000000000001", "[1]": "tolist([1])", 2: "{}.a", "{}.a": "3" };
  const comparisons = compareAll("", defaultScope(parse("")), Object.keys(theirs), (text) => theirs[text]);
  expect(having(comparisons, "differs")).toHaveLength(4);
});
