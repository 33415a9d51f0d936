import { defaultScope } from "../../scripts/console/scope.js";
import { valueOf } from "../../src/hcl/evaluator/evaluate.js";
import { parseFile } from "../../src/hcl/parse.js";
import { Source } from "../../src/hcl/source.js";

export const parse = (text, name = "main.tf") => parseFile(new Source(name, text));

export const attribute = (expression) => parse(`x = ${expression}\n`).attributes[0];

/** An expression's value beside some variables and locals. Any other reference, such as `u.a`, is unknown. */
export function valueIn(expression, declarations = "") {
  const file = parse(`${declarations}\nx = ${expression}\n`);
  return valueOf(file.attributes[0], defaultScope(file));
}
