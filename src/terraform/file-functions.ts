// The functions that read files, which Terraform and Terragrunt share.
import { renderTemplate, type Scope } from "../hcl/evaluator/evaluate.js";
import { type Position, Source } from "../hcl/source.js";
import { asMap, asText, known, unknown, type Value } from "../hcl/value.js";

/** Those whose first argument is a path that they open. */
export const OPENS_FILE = /^(file(base64)?(md5|sha\d+)?|fileexists|templatefile)$/;

/** Undefined for any other function. A file that is not in the repository may be there when Terraform runs. */
export function callFileFunction(
  name: string,
  [path, variables]: Value[],
  at: Position,
  scope: Scope,
  read: (path: string) => string | undefined,
): Value | undefined {
  if (name !== "file" && name !== "templatefile") return undefined;
  const file = asText(path);
  const text = file === undefined ? undefined : read(file);
  if (text === undefined) return unknown(at);
  if (name === "file") return known(text, at);
  const names = asMap(variables);
  // What goes wrong inside is blamed on the call, which is a line that a report can point at.
  const result = names && renderTemplate(new Source(at.source.path, text, { ...at, end: at.start }), names, scope);
  return result ?? unknown(at);
}
