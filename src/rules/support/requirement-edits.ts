// Edits that give a provider a constraint in a module's `required_providers`.
import { parentOf } from "../../common/paths.js";
import type { Edit } from "../../common/result.js";
import { insertAfterLine, insertIntoBlock, isEditable, newlineOf, replaceRange } from "../../hcl/edits.js";
import { expressionOf } from "../../hcl/expression.js";
import { blocksOf } from "../../hcl/syntax.js";
import { isOverride } from "../../terraform/file-names.js";
import { isStack, type Module, providerAddress } from "../../terraform/module.js";
import { REGISTRIES } from "../../common/registries.js";
import { shortName, typeOf } from "../../terraform/provider-address.js";
import { isRemote } from "../../terraform/remote-call.js";
import type { ConstraintText, Requirement } from "../../terraform/requirement.js";

export function rewriteConstraint({ source, value }: ConstraintText, constraint: string): Edit[] {
  return source.origin || isRemote({ source })
    ? []
    : [replaceRange(source, value.start, value.end, JSON.stringify(constraint))];
}

/** Sets the version of the module's entry for a provider, and adds the entry if there is none. */
export function requireVersion(module: Module, address: string, constraint: string): Edit[] {
  const requirement = [...module.requirements.values()].find((entry) => entry.address === address);
  if (requirement?.version) return rewriteConstraint(requirement.version, constraint);
  if (requirement) return addVersion(requirement, constraint);
  const name = typeOf(address);
  const isTaken = (module.uses.has(name) || module.requirements.has(name)) && providerAddress(module, name) !== address;
  if (isTaken || isStack(module)) return [];
  const source = address.startsWith(`${REGISTRIES[module.engine]}/`) ? shortName(address) : address;
  return addEntry(module, [`${name} = {`, `  source  = "${source}"`, `  version = "${constraint}"`, "}"]);
}

function addVersion({ attribute }: Requirement, constraint: string): Edit[] {
  const { source } = attribute;
  const object = expressionOf(attribute);
  if (!isEditable(source) || object.kind !== "object") return [];
  const version = `version = "${constraint}"`;
  const [first] = object.entries;
  if (!first)
    return source.text.slice(object.start + 1, object.end - 1).trim()
      ? []
      : [replaceRange(source, object.start, object.end, `{ ${version} }`)];
  const { end } = first.value;
  const isOnItsOwnLine =
    source.lineAt(object.start) < source.lineAt(first.key.start) &&
    source.lineAt(end) < source.lineAt(object.entries[1]?.key.start ?? object.end - 1);
  return [isOnItsOwnLine ? insertAfterLine(source, end, [version]) : replaceRange(source, end, end, `, ${version}`)];
}

function addEntry(module: Module, entry: string[]): Edit[] {
  const nested = (type: string, lines: string[]): string[] => [`${type} {`, ...lines.map((line) => `  ${line}`), "}"];
  // Anything else is generated, linked from elsewhere or an override, and no place for new lines.
  const files = module.files.filter(
    ({ source, name }) => isEditable(source) && parentOf(source.path) === module.directory && !isOverride(name),
  );
  const isOwn = (block: { source: unknown }): boolean => files.some(({ source }) => source === block.source);

  const [existing] = module.settings.flatMap((settings) => blocksOf(settings, "required_providers"));
  if (existing) return isEditable(existing.source) ? [insertIntoBlock(existing, entry)] : [];
  const settings = module.settings.filter(isOwn);
  const home = settings.find(({ attributes }) => attributes.length) ?? settings[0];
  if (home) return [insertIntoBlock(home, nested("required_providers", entry))];

  const file =
    files.find(({ name }) => /^(versions|terraform|providers?)\./.test(name)) ??
    files.find(({ name }) => name.startsWith("main.")) ??
    files[0];
  if (!file) return [];
  const { text, path } = file.source;
  const gap = text.trim() ? (text.endsWith("\n") ? [""] : ["", ""]) : [];
  const lines = [...gap, ...nested("terraform", nested("required_providers", entry)), ""];
  return [{ file: path, start: text.length, end: text.length, text: lines.join(newlineOf(file.source)) }];
}
