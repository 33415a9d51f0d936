// Works out the value of an expression. What cannot be worked out with certainty is unknown, never a guess.
import { cached } from "../../common/collections.js";
import type { Expression, ExpressionOfKind, Step } from "../expression-tree.js";
import { expressionOf, parseTemplate } from "../expression.js";
import { type Position, Source } from "../source.js";
import type { Attribute } from "../syntax.js";
import {
  ANY,
  asList,
  asMap,
  asText,
  derived,
  extentOf,
  fails,
  failure,
  known,
  NUMBER,
  STRING,
  unknown,
  type Value,
} from "../value.js";
import { can, conditional, tryEach } from "./branches.js";
import type { Evaluation } from "./context.js";
import { callBuiltin } from "./functions/index.js";
import { limited, nested, spend, spendOnText } from "./limits.js";
import { concatenate, loop, traverse } from "./loops.js";
import { binary, blockedBy, obstacle, operand, unary } from "./operators.js";
import { NO_SCOPE, onlyFunctions, type Scope, withNames } from "./scope.js";
import { MAPPING, typeOf } from "./unify.js";

export { loadLibraries } from "./libraries.js";
export type { StepBudget } from "./limits.js";
export { NO_SCOPE, type Scope, withNames };

/** Where a whole file's template is kept among its expressions, which go by their offset. */
const WHOLE_FILE = -1;
const SHORT = 200;
const NEVER_WORKED_OUT = /^(yamlencode$|base64gzip$|provider::)/;

export function evaluate(expression: Expression, source: Source, scope: Scope = NO_SCOPE): Value {
  const at = { source, start: expression.start };
  // All that an audit asks for is of this kind, and too small for any limit to count.
  if (expression.kind === "literal" && typeof expression.value === "string" && expression.value.length < SHORT)
    return known(expression.value, at);
  return limited(at, scope.budget, () => new Evaluator(source, scope).value(expression));
}

export function valueOf(attribute: Attribute, scope?: Scope): Value {
  return evaluate(expressionOf(attribute), attribute.source, scope);
}

/** An attribute's value as a string, where it has one that is known. */
export function textIn(attribute: Attribute | undefined, scope?: Scope): string | undefined {
  return attribute && asText(valueOf(attribute, scope));
}

/** A whole template file. As in `templatefile`, it sees `variables` and the scope's functions, and nothing else. */
export function renderTemplate(source: Source, variables: Map<string, Value>, scope: Scope = NO_SCOPE): Value {
  return limited({ source, start: 0 }, scope.budget, () => {
    spend(source.text.length / 4);
    const template = cached(source.expressions, WHOLE_FILE, () => parseTemplate(source.text));
    return evaluate(template, source, withNames(onlyFunctions(scope), variables));
  });
}

class Evaluator implements Evaluation {
  doubts = 0;
  isGuarded = false;
  isBlind = false;
  /** The variables of the enclosing `for` expressions, innermost last. */
  private readonly bound: [string | undefined, Value][] = [];

  constructor(
    private readonly source: Source,
    private readonly scope: Scope,
  ) {}

  value(expression: Expression): Value {
    const at = { source: this.source, start: expression.start };
    const value = nested(at, () => this.compute(expression, at));
    if (value.is !== "unknown") return value.at ? value : { ...value, at };
    if (!value.fails) this.doubts++;
    return value;
  }

  binding<T>(names: [string | undefined, Value][], compute: () => T): T {
    this.bound.push(...names);
    try {
      return compute();
    } finally {
      this.bound.length -= names.length;
    }
  }

  private compute(expression: Expression, at: Position): Value {
    switch (expression.kind) {
      case "literal": {
        const { value, isRounded } = expression;
        if (typeof value === "string") spendOnText(value.length);
        return value === null ? { is: "null", at } : isRounded ? { ...unknown(at), type: NUMBER } : known(value, at);
      }
      case "template": {
        const [, only] = expression.parts;
        return expression.isBare && only ? this.value(only) : concatenate(this.values(expression.parts), at);
      }
      case "tuple": {
        const items = this.values(expression.items);
        return unlessFailed(known(items, at), items);
      }
      case "object":
        return this.object(expression, at);
      case "name":
        return this.reference(expression.name, [], at);
      case "traversal": {
        const { base, steps } = expression;
        if (base.kind === "name") return this.reference(base.name, steps, at);
        return traverse(this, this.value(base), steps, at);
      }
      case "call":
        return this.call(expression, at);
      case "conditional":
        return conditional(this, expression, at);
      case "unary":
        return unary(expression.operator, this.value(expression.operand), at);
      case "binary": {
        const { operator, left, right } = expression;
        return binary(operator, this.value(left), this.value(right), at, () => this.doubts++);
      }
      case "for":
        return loop(this, expression, at);
      case "other":
        this.values(expression.children);
        return unknown(at);
    }
  }

  private values(expressions: Expression[]): Value[] {
    return expressions.map((expression) => this.value(expression));
  }

  private object({ entries }: ExpressionOfKind<"object">, at: Position): Value {
    const keys = entries.map(({ key }) => operand(this.value(key), STRING, at));
    const values = entries.map(({ value }) => this.value(value));
    for (const key of keys) spend(extentOf(key).size);
    const cause = obstacle(keys);
    if (cause) return cause.fails ? blockedBy(cause, ANY) : derived(cause, MAPPING);
    return unlessFailed(known(new Map(values.map((value, index) => [asText(keys[index]) ?? "", value])), at), values);
  }

  private reference(root: string, steps: Step[], at: Position): Value {
    spendOnText(root.length);
    const variable = this.bound.findLast(([name]) => name === root)?.[1];
    if (variable || this.isBlind) return traverse(this, variable ?? unknown(at), steps, at);
    const names: string[] = [];
    for (const step of steps) {
      const key = step.kind === "index" && step.key.kind === "literal" && !step.key.isRounded ? step.key.value : null;
      if (step.kind !== "attribute" && key === null) break;
      names.push(step.kind === "attribute" ? step.name : String(key));
    }
    spend(names.length);
    const { value, used } = this.scope.lookUp(root, names, at) ?? { value: unknown(at), used: 0 };
    return traverse(this, value, steps.slice(used), at);
  }

  private call({ name: written, args: expressions, expandsLast }: ExpressionOfKind<"call">, at: Position): Value {
    const name = written.replace(/^core::/, "");
    if (name === "try" && !expandsLast) return tryEach(this, expressions, at);
    if (name === "can" && !expandsLast) return can(this, expressions, at);
    // Its arguments are often the largest values of a root, and would use up the budget. They still count under a guard
    // such as `try`, which asks whether they fail, and in Terragrunt, which has no budget and notes the files they open.
    if (this.scope.budget && !this.isGuarded && NEVER_WORKED_OUT.test(name)) return unknown(at);
    let args = this.values(expressions);
    const error = args.find(fails);
    if (error) return blockedBy(error, ANY);
    const last = expandsLast ? args.pop() : undefined;
    if (last) {
      const members = asList(last);
      if (!members) return last.is === "unknown" ? derived(last) : failure(at);
      spend(members.length);
      args = [...args, ...members];
    }

    const own = this.isBlind ? undefined : this.scope.call?.(name, args, at);
    if (own) spend(extentOf(own).breadth);
    const result = own ?? (name === "templatestring" ? this.templateString(args, at) : callBuiltin(name, args, at));
    if (extentOf(result).isUnsure || args.map(extentOf).some((extent) => extent.unknown ?? extent.isUnsure))
      this.doubts++;
    return result;
  }

  private templateString(args: Value[], at: Position): Value {
    const [text, variables] = [asText(args[0]), asMap(args[1])];
    if (text === undefined || !variables || this.isBlind) return derived(obstacle(args) ?? unknown(at));

    const source = new Source(this.source.path, text, { ...at, end: at.start });
    const result = renderTemplate(source, variables, this.scope);
    return result.is === "unknown" || typeOf(result) === STRING ? result : unknown(at);
  }
}

/** An error in a member is an error of the whole, which keeps its type. */
function unlessFailed(collection: Value, members: Value[]): Value {
  const error = members.find(fails);
  return error ? blockedBy(error, typeOf(collection)) : collection;
}
