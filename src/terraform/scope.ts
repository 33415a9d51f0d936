// The locals and variables that a module source may be built from.
import { cached } from "../common/collections.js";
import { asText, join, type Scope, type Value, valueOf } from "../hcl/evaluate.js";
import { type Attribute, attributeOf, type Block } from "../hcl/syntax.js";
import { blockAt, fullBlocks, type Module } from "./module.js";

/** Enough for any real chain of locals, and far from the end of the stack. */
const MAX_CHAIN = 30;
let chain = 0;

/** Evaluates each name once. A name that depends on itself is unknown. */
export function memoised(compute: (name: string) => Value): (name: string) => Value {
  const values = new Map<string, Value>();
  return (name) =>
    cached(values, name, () => {
      if (chain >= MAX_CHAIN) return undefined;
      values.set(name, undefined);
      chain++;
      try {
        return compute(name);
      } finally {
        chain--;
      }
    });
}

export function localsIn(blocks: Block[]): Map<string, Attribute> {
  const attributes = blocks.filter(({ type }) => type === "locals").flatMap((block) => block.attributes);
  return new Map(attributes.map((attribute) => [attribute.name, attribute]));
}

/** A value that a caller or a variables file gives; undefined where they give none. */
export type Inputs = (name: string) => { value: Value } | undefined;

export interface ModuleScope extends Scope {
  /** A variable was read, so another caller might get other results. */
  readsInputs: boolean;
}

export function moduleScope(module: Module, inputs: Inputs, pathFromRoot: () => string): ModuleScope {
  let locals: Map<string, Attribute> | undefined;
  const local = memoised((name) => valueOf((locals ??= localsIn(fullBlocks(module))).get(name), scope));
  const variable = memoised((name) => {
    scope.readsInputs = true;
    const declaration = blockAt(module, `variable.${name}`);
    return (inputs(name) ?? { value: valueOf(declaration && attributeOf(declaration, "default")) }).value;
  });
  const scope: ModuleScope = {
    readsInputs: false,
    call: callFunction,
    lookUp(root, name) {
      if (root === "local") return local(name);
      if (root === "var") return variable(name);
      if (root !== "path") return undefined;
      return name === "module" ? pathFromRoot() : name === "root" ? "." : undefined;
    },
  };
  return scope;
}

/** The few string functions that addresses are commonly built with. */
export function callFunction(name: string, [first, ...rest]: Value[]): Value {
  const text = asText(first);
  if (text === undefined) return undefined;
  switch (name) {
    case "trimspace":
      return text.trim();
    case "lower":
      return text.toLowerCase();
    case "tostring":
      return text;
    case "join":
      return rest.length === 1 && Array.isArray(rest[0]) ? join(rest[0], text) : undefined;
    case "format": {
      const pieces = text.split(/%[sdv]/);
      if (pieces.length !== rest.length + 1 || pieces.some((piece) => piece.includes("%"))) return undefined;
      return join(
        pieces.flatMap((piece, index) => (index ? [rest[index - 1], piece] : [piece])),
        "",
      );
    }
    default:
      return undefined;
  }
}
