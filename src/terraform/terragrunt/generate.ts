// The configuration files that `generate` blocks write into a unit.
import { code } from "../../common/wording.js";
import { evaluate, type Scope } from "../../hcl/evaluator/evaluate.js";
import { type Expression, expressionOf } from "../../hcl/expression.js";
import { describePosition, type Position, Source } from "../../hcl/source.js";
import { attributeOf, blocksOf } from "../../hcl/syntax.js";
import { asMap, asText, known, type Value } from "../../hcl/value.js";
import { isConfiguration } from "../file-names.js";
import { ConfigFile } from "../config-file.js";
import type { Trail } from "../problem.js";
import { UNRESOLVED } from "../requirement.js";
import type { Layer } from "./config.js";

const REQUIRES = /\b(version|source|required_\w+)\s*[={]/;
const OPENS_BLOCK = /\b(provider|resource|data|module|backend)\s+\\?"/;

export interface Generated {
  /** Undefined where even the path could not be worked out. */
  name: string | undefined;
  /** Undefined where the contents could not be worked out. */
  file: ConfigFile | undefined;
  /** A file of that name wins over this one. */
  yields: boolean;
}

interface GenerateBlock {
  at: Position;
  scope: Scope;
  settings: Map<string | undefined, Expression>;
}

export function generatedFiles(layers: Layer[], trail: Trail): Generated[] {
  return [...new Map(layers.flatMap(definitionsIn)).values()].flatMap(({ at, scope, settings }) => {
    const setting = (key: string): string | undefined => {
      const expression = settings.get(key);
      return expression && asText(evaluate(expression, at.source, scope));
    };
    const name = setting("path")?.replace(/^\.\//, "");
    if (setting("disable") === "true" || (name !== undefined && (name.includes("/") || !isConfiguration(name))))
      return [];
    const contents = settings.get("contents");
    const isDecided = !settings.has("disable") || setting("disable") !== undefined;
    const { file, isWhole } =
      (name !== undefined && contents && isDecided ? render(name, contents, at.source, scope) : undefined) ?? {};
    if (!isWhole) {
      const message = `${file ? "Part of what" : "What"} the ${code("generate")} at ${code(describePosition(at))} writes could not be worked out, so any providers or constraints in it were not checked. Keep the requirements free of values from the environment, or review a plan.`;
      trail.gaps.push({
        code: "unresolved-expression",
        message,
        inBrief: "a generated file is unknown; review a plan",
      });
    }
    return [{ name, file, yields: setting("if_exists") === "skip" }];
  });
}

/** `generate "name" { }` blocks, and the entries of `generate = { }`. */
function definitionsIn({ file: { body, source }, scope }: Layer): [string | undefined, GenerateBlock][] {
  const entriesOf = (object: Expression): [string | undefined, Expression][] =>
    object.kind === "object" ? object.entries.map(({ key, value }) => [asText(evaluate(key, source)), value]) : [];
  const definitions = blocksOf(body, "generate").map((at): [string | undefined, GenerateBlock] => [
    at.labels[0],
    { at, scope, settings: new Map(at.attributes.map((attribute) => [attribute.name, expressionOf(attribute)])) },
  ]);
  const at = attributeOf(body, "generate");
  if (!at) return definitions;
  const value = expressionOf(at);
  const entries: [string | undefined, Expression][] = value.kind === "object" ? entriesOf(value) : [[undefined, value]];
  for (const [name, settings] of entries)
    definitions.push([name, { at, scope, settings: new Map(entriesOf(settings)) }]);
  return definitions;
}

/** An unknown value, such as a region, leaves a placeholder. That is harmless inside a block, and not between blocks. */
function render(
  name: string,
  contents: Expression,
  holder: Source,
  scope: Scope,
): { file: ConfigFile; isWhole: boolean } | undefined {
  const parts = contents.kind === "template" ? contents.parts : [contents];
  let isWhole = true;
  const pieces = parts.map((part) => {
    const text = asText(evaluate(part, holder, scope)) ?? asText(withPlaceholders(part, holder, scope));
    const written = holder.text.slice(part.start, part.end);
    if (text !== undefined || !written.startsWith("%{")) return text ?? UNRESOLVED;
    // The requirements stand whichever way a directive goes, unless it writes some of them.
    isWhole &&= !OPENS_BLOCK.test(written);
    return REQUIRES.test(written) ? undefined : "";
  });
  if (pieces.includes(undefined)) return undefined;
  const text = pieces.join("");
  const start = holder.text.startsWith("<<", contents.start)
    ? holder.text.indexOf("\n", contents.start) + 1
    : contents.start;
  const file = new ConfigFile(new Source(holder.path, text, { source: holder, start, end: contents.end }), name);
  const hasUnknownName = file.outline.some(({ type, labels }) => [type, ...labels].join().includes(UNRESOLVED));
  return hasUnknownName || (text.includes(UNRESOLVED) && (file.fault || file.legacyAt !== undefined))
    ? undefined
    : { file, isWhole };
}

/** The same for the variables of a `templatefile` whose template only fills them in. */
function withPlaceholders(part: Expression, holder: Source, scope: Scope): Value | undefined {
  if (part.kind !== "call" || part.name !== "templatefile") return undefined;
  const at = { source: holder, start: part.start };
  const [path, variables] = part.args.map((argument) => evaluate(argument, holder, scope));
  const [names, template] = [asMap(variables), path && asText(scope.call?.("file", [path], at))];
  if (!path || !names || !template || /%\{|\$\{[^}]*[?(]/.test(template)) return undefined;
  const filled = Array.from(
    names,
    ([name, value]) => [name, value.is === "unknown" ? known(UNRESOLVED) : value] as const,
  );
  return scope.call?.("templatefile", [path, known(new Map(filled))], at);
}
