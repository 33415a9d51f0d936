// The shape of a parsed expression.
export type Step =
  | { kind: "attribute"; name: string }
  | { kind: "index"; key: Expression }
  /** `[*]` applies all later steps to each member, and `.*` only the next `covers`. */
  | { kind: "splat"; covers?: number };

export type BinaryOperator = "||" | "&&" | "==" | "!=" | "<" | "<=" | ">" | ">=" | "+" | "-" | "*" | "/" | "%";

/** `for key, value in collection`. */
export interface LoopHead {
  keyName: string | undefined;
  valueName: string;
  collection: Expression;
}

export interface Loop extends LoopHead {
  /** `groups` is an object with `...`, and `text` a template's directive. */
  makes: "tuple" | "object" | "groups" | "text";
  key?: Expression;
  value: Expression;
  filter?: Expression;
}

export type Expression = { start: number; end: number } & (
  | { kind: "literal"; value: string | number | boolean | null; isRounded?: true }
  /** Text alternates with sequences, and a directive is a `conditional` or a `for`. `"${x}"` is bare: it is x itself. */
  | { kind: "template"; parts: Expression[]; isBare?: true }
  | { kind: "tuple"; items: Expression[] }
  | { kind: "object"; entries: { key: Expression; value: Expression }[] }
  | { kind: "name"; name: string }
  | { kind: "traversal"; base: Expression; steps: Step[] }
  | { kind: "call"; name: string; args: Expression[]; expandsLast: boolean }
  | { kind: "conditional"; test: Expression; yes: Expression; no: Expression }
  | { kind: "unary"; operator: "!" | "-"; operand: Expression }
  | { kind: "binary"; operator: BinaryOperator; left: Expression; right: Expression }
  | ({ kind: "for" } & Loop)
  /** Not understood, though `children` were. */
  | { kind: "other"; children: Expression[] }
);

export type ExpressionOfKind<Kind extends Expression["kind"]> = Extract<Expression, { kind: Kind }>;

/** An expression and everything in it. */
export function descendants(expression: Expression): Expression[] {
  const all = [expression];
  for (const current of all) for (const child of childrenOf(current)) all.push(child);
  return all;
}

export function childrenOf(expression: Expression): Expression[] {
  switch (expression.kind) {
    case "template":
      return expression.parts;
    case "tuple":
      return expression.items;
    case "object":
      return expression.entries.flatMap(({ key, value }) => [key, value]);
    case "traversal":
      return [expression.base, ...expression.steps.flatMap((step) => (step.kind === "index" ? [step.key] : []))];
    case "call":
      return expression.args;
    case "conditional":
      return [expression.test, expression.yes, expression.no];
    case "unary":
      return [expression.operand];
    case "binary":
      return [expression.left, expression.right];
    case "for":
      return [expression.collection, expression.key, expression.value, expression.filter].filter((part) => !!part);
    case "other":
      return expression.children;
    default:
      return [];
  }
}
