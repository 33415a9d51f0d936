// A scope for made-up variables and locals, which can hide a value from us that Terraform sees.
import { cached } from "../../src/common/collections.js";
import { type Scope, valueOf } from "../../src/hcl/evaluator/evaluate.js";
import { convert, type Mismatch, parseType } from "../../src/hcl/evaluator/types.js";
import { attributeOf, type Block, blocksOf, type Body } from "../../src/hcl/syntax.js";
import { ANY, derived, fails, unknown, type Value } from "../../src/hcl/value.js";

/** Unknown if it is required, or `isHidden`. */
export function defaultOf(variable: Block, isHidden = false): Value | Mismatch {
  const [type, given] = [attributeOf(variable, "type"), attributeOf(variable, "default")];
  return convert(given && !isHidden ? valueOf(given) : unknown(variable), (type && parseType(type)) ?? ANY);
}

/** Terraform sees the defaults of variables named `hidden…`, and we do not. */
export function defaultScope(module: Body): Scope {
  const variables = new Map(blocksOf(module, "variable").map((block) => [block.labels[0], block]));
  const locals = new Map(blocksOf(module, "locals").flatMap((block) => block.attributes.map((a) => [a.name, a])));
  const values = new Map<string, Value>();
  const scope: Scope = {
    lookUp(root, [name = ""], at) {
      const [variable, local] = [root === "var" && variables.get(name), root === "local" && locals.get(name)];
      const value = cached(values, `${root}.${name}`, () => {
        const result = variable ? defaultOf(variable, name.startsWith("hidden")) : local ? valueOf(local, scope) : null;
        // An error in a local is reported there, and no `try` around a reference to it catches it.
        return !result || result.is === "mismatch" ? unknown(at) : fails(result) ? derived(result) : result;
      });
      return { value, used: 1 };
    },
  };
  return scope;
}
