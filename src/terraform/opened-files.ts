// The files that a root opens with `file`, `templatefile` and their like, or with one of Terragrunt's readers.
import { perObject } from "../common/collections.js";
import { joinPaths } from "../common/paths.js";
import { holdsInOrder } from "../common/wording.js";
import { evaluate } from "../hcl/evaluator/evaluate.js";
import { descendants, type Expression, expressionOf } from "../hcl/expression.js";
import { allAttributes } from "../hcl/references.js";
import type { Source } from "../hcl/source.js";
import { asText } from "../hcl/value.js";
import type { Configuration } from "./configuration.js";
import { OPENS_FILE } from "./file-functions.js";
import { isConfiguration } from "./file-names.js";
import { type Files, MAY_OPEN_FILES } from "./files.js";
import type { Module } from "./module.js";
import type { ModuleUse } from "./module-use.js";
import { scopeOf, topOf } from "./scope.js";

interface FileCall {
  source: Source;
  call: Extract<Expression, { kind: "call" }>;
}

/** A quick look that errs towards yes. */
export function mayOpenFiles(directory: string, files: Files): boolean {
  for (const [name, entry] of files.tree.list(directory))
    if (isConfiguration(name) && entry.kind === "file" && files.mayOpenFiles(entry)) return true;
  return false;
}

/** Whether the root opens one of these paths. A part of a path that is not known could be anything. */
export function opensAny(root: Configuration, paths: string[]): boolean {
  if (!paths.length) return false;
  const { exact, patterns } = openedBy(root);
  return paths.some((path) => exact.has(path) || patterns.some((matches) => matches(path)));
}

/** Evaluates every call that reads a file, so that the loader notes which files it has yet to load. */
export function openFiles(root: Configuration): void {
  root.unit?.opened();
  for (const use of ownUses(root)) {
    for (const { call, source } of fileCallsIn(use.module)) {
      const [path] = call.args;
      // Hashing a large archive, as `filebase64sha256` does, gives no value that is worth loading it for.
      if (path && /^(template)?file$/.test(call.name))
        scopeOf(use).call("file", [evaluate(path, source, scopeOf(use))], { source, start: call.start });
    }
  }
}

const openedBy = perObject((root: Configuration) => {
  const exact = new Set(root.unit?.opened());
  const patterns: ((path: string) => boolean)[] = [];
  for (const use of ownUses(root)) {
    // Under Terragrunt a relative path may lead to the unit's own files as well.
    const starts = [...new Set([topOf(use).module.directory, root.path])];
    for (const { call, source } of fileCallsIn(use.module)) {
      const [first, second] = call.args.map((argument) => piecesOf(argument, source, use));
      if (!first || first.every((piece) => !piece)) continue;
      for (const start of starts) {
        const glob =
          call.name === "fileset" ? (second?.join("*") ?? "*").replace(/\*+\/?|\?|\{[^{}]*\}|\[[^[\]]*\]/g, "\0") : "";
        const pieces = joinPaths(start, first.join("\0"), glob).split("\0");
        if (pieces.length > 1) patterns.push((path) => holdsInOrder(path, pieces));
        else for (const path of [pieces[0] ?? "", use.loader.tree.resolve(pieces[0] ?? "").path]) exact.add(path);
      }
    }
  }
  return { exact, patterns };
});

function ownUses({ uses }: Configuration): ModuleUse[] {
  return uses.filter(({ remote, caller }) => !remote || !caller);
}

/** The known text around the parts of a string that are not known. */
function piecesOf(expression: Expression, source: Source, use: ModuleUse): string[] {
  const pieces = [""];
  for (const part of expression.kind === "template" ? expression.parts : [expression]) {
    const text = asText(evaluate(part, source, scopeOf(use)));
    if (text === undefined) pieces.push("");
    else pieces[pieces.length - 1] += text;
  }
  return pieces;
}

const fileCallsIn = perObject(({ files }: Module): FileCall[] =>
  files
    .filter(({ source }) => MAY_OPEN_FILES.test(source.text))
    .flatMap(({ body }) => allAttributes(body))
    .filter(({ source, valueStart, end }) => MAY_OPEN_FILES.test(source.text.slice(valueStart, end)))
    .flatMap((attribute) =>
      descendants(expressionOf(attribute)).flatMap((call) =>
        call.kind === "call" && (OPENS_FILE.test(call.name) || call.name === "fileset")
          ? [{ source: attribute.source, call }]
          : [],
      ),
    ),
);
