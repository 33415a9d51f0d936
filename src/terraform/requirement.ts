// Decodes `required_providers` entries and `version` arguments.
import type { Engine } from "../common/result.js";
import { code, shorten } from "../common/wording.js";
import { evaluate } from "../hcl/evaluator/evaluate.js";
import { descendants, type Expression, expressionOf } from "../hcl/expression.js";
import { describePosition, type Position } from "../hcl/source.js";
import type { Attribute } from "../hcl/syntax.js";
import { asText } from "../hcl/value.js";
import type { Trail } from "./problem.js";
import { impliedAddress, parseProviderSource } from "./provider-address.js";

/** Stands in generated text for a value that could not be worked out. */
export const UNRESOLVED = "tflockguard_unresolved";

/** A version constraint as it is written. */
export interface ConstraintText extends Position {
  /** Undefined where it could not be worked out. */
  text: string | undefined;
  value: Expression;
}

export interface Requirement {
  attribute: Attribute;
  /** Undefined where the source is invalid or could not be worked out. */
  address: string | undefined;
  sourceAt?: Position;
  version?: ConstraintText;
}

const KEYS = ["source", "version", "configuration_aliases"];

export function decodeRequirement(attribute: Attribute, engine: Engine, trail: Trail): Requirement {
  const { source, name } = attribute;
  const value = expressionOf(attribute);
  const requirement: Requirement = { attribute, address: impliedAddress(name, engine) };
  const reject = (at: Position, problem: string, remedy: string): void =>
    void trail.problems.push({ at, subject: name, problem, remedy });
  if (value.kind !== "object") {
    if (isNull(value)) reject(attribute, `The requirement ${code(name)} is null.`, "Give it a source and a version.");
    return { ...requirement, version: decodeConstraint(attribute, value, name, trail) };
  }

  for (const entry of value.entries) {
    const key = asText(evaluate(entry.key, source)) ?? "";
    const at = { source, start: entry.key.start };
    if (!KEYS.includes(key)) {
      reject(
        at,
        `The requirement ${code(name)} has the unknown key ${code(key)}.`,
        `Use only ${KEYS.map(code).join(", ")}.`,
      );
    } else if (
      key !== "configuration_aliases" &&
      entry.value.kind === "literal" &&
      typeof entry.value.value !== "string"
    ) {
      reject(at, `The ${key} of ${code(name)} is not a string.`, "Write it in quotes, or leave it out.");
    } else if (key === "version") {
      requirement.version = decodeConstraint(at, entry.value, name, trail);
    } else if (key === "source") {
      const text = constantText(at, entry.value, name, trail);
      requirement.sourceAt = at;
      requirement.address = text === undefined ? undefined : parseProviderSource(text, engine);
      if (text === undefined || requirement.address) continue;
      const remedy = `Write it as ${code("[HOST/]NAMESPACE/TYPE")}, such as ${code("hashicorp/aws")}.`;
      reject(at, `${code(shorten(text, 80))} is not a provider address.`, remedy);
    }
  }
  return requirement;
}

/** Undefined for `null`, which is the same as no constraint. */
export function decodeConstraint(
  at: Position,
  value: Expression,
  subject: string,
  trail: Trail,
): ConstraintText | undefined {
  if (isNull(value)) return undefined;
  return { source: at.source, start: at.start, value, text: constantText(at, value, subject, trail) };
}

/** These values are read before any variable or function exists. */
function constantText(at: Position, value: Expression, subject: string, trail: Trail): string | undefined {
  // Here JSON takes a string as it stands, and not as a template.
  const isJsonTemplate = value.kind === "template" && at.source.path.endsWith(".json");
  const parts = descendants(value);
  const constant = parts.some(({ kind }) => kind === "call") ? undefined : asText(evaluate(value, at.source));
  const text = isJsonTemplate ? at.source.text.slice(value.start + 1, value.end - 1) : constant;
  if (text !== undefined && !text.includes(UNRESOLVED)) return text;
  const isGenerated = at.source.text.slice(value.start, value.end).includes(UNRESOLVED);
  const isMalformed = parts.some(
    (part) =>
      ["name", "call", "tuple", "object"].includes(part.kind) ||
      (part === value && part.kind === "other" && !part.children.length),
  );
  if (isMalformed && !isGenerated) {
    const problem = `The requirement for ${code(subject)} is not a constant string, and variables and functions are not allowed there.`;
    trail.problems.push({ at, subject, problem, remedy: "Write the value out in quotes." });
  } else {
    const message = `The requirement for ${code(subject)} at ${code(describePosition(at))} is an expression that could not be worked out, so it was not checked. Write it as a plain string.`;
    trail.gaps.push({ code: "unresolved-expression", message });
  }
  return undefined;
}

function isNull(value: Expression): boolean {
  return value.kind === "literal" && value.value === null;
}
