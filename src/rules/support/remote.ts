// Nobody is told to edit a remote module: the remedy is an input, or another version.
import { code } from "../../common/wording.js";
import { expressionOf } from "../../hcl/expression.js";
import { attributeNames, referencesIn } from "../../hcl/references.js";
import { type Attribute, attributeOf } from "../../hcl/syntax.js";
import { callOf, type ModuleUse } from "../../terraform/module-use.js";
import { isRemote, outermost, type RemoteCall } from "../../terraform/remote-call.js";
import type { Context } from "../rule.js";

export function otherVersion(inner: RemoteCall, provider: string, { evidence }: Context): string {
  const call = outermost(inner);
  const version = evidence.workingVersions.get(call)?.get(provider);
  if (version)
    return `Move ${code(call.address)} to ${code(version)}, the lowest version that works, in the same pull request.`;
  return version === null
    ? `No later version of ${code(call.source.id)} works with it, so hold the provider back, or replace the module.`
    : `Move ${code(call.address)} to a version that supports it, or hold the provider back.`;
}

/** The input, set in this repository, that an argument takes just as it is. `of` is the call, or undefined for the root. */
export function inputBehind(
  start: ModuleUse,
  attribute: Attribute | undefined,
): { name: string; of?: string } | undefined {
  for (let [use, argument] = [start, attribute]; argument;) {
    const [reference] = expressionOf(argument).kind === "traversal" ? referencesIn(argument) : [];
    const [name] = reference?.root === "var" && reference.steps.length === 1 ? attributeNames(reference.steps) : [];
    const call = callOf(use);
    if (name === undefined) return undefined;
    if (!call || !use.caller) return { name };
    if (!isRemote(call)) return { name, of: use.prefix.slice(0, -1) };
    [use, argument] = [use.caller.use, attributeOf(call, name)];
  }
  return undefined;
}

/** "set `sku = "Basic"` on `module.edge`". */
export function setInput({ name, of }: { name: string; of?: string }, value: string): string {
  return `${code(`${name} = ${value}`)} ${of ? `on ${code(of)}` : "in the root's inputs"}`;
}
