// What an edit changes in one root beyond what it is meant to.
import { providerStates } from "../changes/providers.js";
import { cached, unique } from "../common/collections.js";
import type { Intent } from "../common/result.js";
import { code } from "../common/wording.js";
import { valueOf } from "../hcl/evaluator/evaluate.js";
import type { Attribute, Block } from "../hcl/syntax.js";
import { textOfAttribute } from "../hcl/text.js";
import { asText } from "../hcl/value.js";
import { useAt } from "../changes/edited.js";
import { endAt, isSpokenFor } from "../impact/span.js";
import { fieldNamed } from "../impact/written.js";
import { bundledFacts } from "../providers/facts/bundled.js";
import type { Field } from "../providers/facts/types.js";
import { formatConstraint } from "../terraform/constraint.js";
import { instancesOf } from "../terraform/instance.js";
import { addressOf, blockAt, fullBlocks, localNameOf, providerAddress } from "../terraform/module.js";
import type { ModuleUse } from "../terraform/module-use.js";
import { nestedName } from "../terraform/overrides.js";
import { shortName } from "../terraform/provider-address.js";
import type { Root } from "../terraform/repository.js";

/** The first such change, in words. `edited` are the files that differ between the two. */
export function sideEffectIn(before: Root, after: Root, intents: Intent[], edited: Set<string>): string | undefined {
  const own = intents.filter(({ root }) => root === after.path);
  return versionEffect(before, after, own) ?? valueEffect(before, after, own, edited);
}

function versionEffect(before: Root, after: Root, intents: Intent[]): string | undefined {
  const [olds, news] = [before, after].map(
    (root) => new Map(providerStates(root).map((state) => [state.address, state])),
  );
  for (const address of unique([...(olds?.keys() ?? []), ...(news?.keys() ?? [])])) {
    const [old, next] = [olds?.get(address), news?.get(address)];
    const kinds = intents
      .filter((intent) => !("provider" in intent) || intent.provider === address)
      .map(({ kind }) => kind);
    const [was = "", is = ""] = [old, next].map((state) => formatConstraint(state?.terms ?? []));
    const name = `${code(shortName(address))} in ${code(after.path)}`;
    if (was !== is && !kinds.includes("cap") && !kinds.includes("version"))
      return `it would change the constraint on ${name} from ${code(was || "none")} to ${code(is || "none")}`;
    if (old?.entry?.version.text !== next?.entry?.version.text && !kinds.includes("version") && !kinds.includes("lock"))
      return `it would change the locked version of ${name}`;
  }
  return undefined;
}

function valueEffect(before: Root, after: Root, intents: Intent[], edited: Set<string>): string | undefined {
  for (const use of after.uses.filter(({ module }) => module.files.some(({ source }) => edited.has(source.path)))) {
    const former = useAt(before, use.prefix)?.module;
    for (const block of fullBlocks(use.module).filter(
      ({ type }) => type === "resource" || type === "data" || type === "module",
    )) {
      const address = use.prefix + addressOf(block);
      const [olds, news] = [argumentsOf(former && blockAt(former, addressOf(block))), argumentsOf(block)];
      for (const argument of unique([...olds.keys(), ...news.keys()])) {
        const [was = [], is = []] = [olds.get(argument), news.get(argument)];
        if (was.map(textOfAttribute).join("\n") === is.map(textOfAttribute).join("\n")) continue;
        const isMeant = intents.some(
          (intent) => intent.kind === "argument" && intent.address === address && intent.argument === argument,
        );
        const written = is.filter(
          (attribute) => !was.some((old) => textOfAttribute(old) === textOfAttribute(attribute)),
        );
        if (isMeant || isHarmless(after, use, block, argument, written)) continue;
        return `it would change ${code(argument)} of ${code(address)} in ${code(after.path)}`;
      }
    }
  }
  return undefined;
}

/** The resource has no instance there, or what is written is the default of the provider version that runs there. */
function isHarmless(root: Root, use: ModuleUse, block: Block, argument: string, written: Attribute[]): boolean {
  if (
    instancesOf(root)
      .ofBlock(use, block)
      .every(({ exists }) => exists === "no")
  )
    return true;
  const address = providerAddress(use.module, localNameOf(block));
  const version = providerStates(root).find((state) => state.address === address)?.version;
  const facts = address && version && block.type === "resource" ? bundledFacts(shortName(address)) : undefined;
  const end = facts && version && endAt(version, facts.versions);
  const defaults = (end && isSpokenFor(end) ? end.near : []).map(({ text }) => {
    const top: Field = { shape: "object", fields: facts?.typeAt(`resource.${block.labels[0]}`, text)?.fields };
    return JSON.stringify(
      argument.split(".").reduce<Field | undefined>((field, name) => fieldNamed(field?.fields, name), top)?.default,
    );
  });
  const values = written
    .map((attribute) => valueOf(attribute))
    .map((value) => (value.is === "known" && asText(value) !== undefined ? JSON.stringify(value.data) : ""));
  return defaults.length > 0 && values.length > 0 && new Set([...defaults, ...values]).size === 1;
}

/** By dotted path. */
function argumentsOf(
  block: Block | undefined,
  prefix = "",
  found = new Map<string, Attribute[]>(),
): Map<string, Attribute[]> {
  for (const attribute of block?.attributes ?? []) cached(found, prefix + attribute.name, () => []).push(attribute);
  for (const nested of block?.blocks ?? [])
    argumentsOf(nested, nested.type === "content" ? prefix : `${prefix}${nestedName(nested)}.`, found);
  return found;
}
