// The instances in use, as the plain data that a provider's binary validates; and its answers, as impacts.
import type { RootDiff } from "../changes/diff.js";
import { groupBy } from "../common/collections.js";
import { NO_SCOPE, type Scope } from "../hcl/evaluator/evaluate.js";
import type { Position } from "../hcl/source.js";
import { attributeOf, type Block, blocksOf } from "../hcl/syntax.js";
import type { Value } from "../hcl/value.js";
import {
  type Given,
  type GivenBlock,
  type GivenValue,
  type NewRejection,
  UNKNOWN_VALUE,
} from "../providers/facts/types.js";
import { instancesOf } from "../terraform/instance.js";
import { addressOf } from "../terraform/module.js";
import { nestedName } from "../terraform/overrides.js";
import { isBreak } from "./compare.js";
import type { ProviderSubject } from "./subjects.js";
import type { Impact } from "./types.js";
import { valueIn, writtenIn } from "./written.js";

/** Instances of one block differ in names far more often than in what a validator looks at. */
const MAX_PER_BLOCK = 100;

export interface ValidationQuestion extends GivenBlock {
  subject: ProviderSubject;
  /** It is not known whether the instance exists. */
  isDoubtful: boolean;
}

export function questionsFor({ head }: RootDiff, subjects: ProviderSubject[]): ValidationQuestion[] {
  return subjects.flatMap((subject) => {
    const { use, block, key } = subject;
    if (!key) return [];
    const instances = instancesOf(head)
      .ofBlock(use, block)
      .filter(({ exists }) => exists !== "no");
    const scopes = new Map(instances.map(({ scope, exists }) => [scope, exists === "unknown"]));
    // Without its values a block is validated as `terraform validate` does it, which holds whether or not it exists.
    if (!instances.some(({ exists }) => exists === "yes")) scopes.set(NO_SCOPE, false);
    if (scopes.size > MAX_PER_BLOCK) use.evaluation.isCapped = true;
    return [...scopes]
      .slice(-MAX_PER_BLOCK)
      .map(([scope, isDoubtful]) => ({ key, after: givenOf(block, scope, true), subject, isDoubtful }));
  });
}

/** `known` are the impacts that the schemas show. What follows from one of those is not said twice. */
export function refusals(
  questions: ValidationQuestion[],
  answers: (NewRejection[] | undefined)[],
  known: Impact[],
): Impact[] {
  const broken = groupBy(
    known.filter((impact) => isBreak(impact) && !impact.doubt),
    ({ address }) => address,
  );
  const found = new Map<string, Impact>();
  questions.forEach(({ subject: { use, block }, isDoubtful }, index) => {
    const localAddress = addressOf(block);
    const address = use.prefix + localAddress;
    for (const { paths, message } of answers[index] ?? []) {
      // An argument that the schema lacks was not sent, and the provider may ask for its successor.
      const follows = ({ effect, path }: Impact): boolean => effect.kind !== "value" || paths.includes(path.join("."));
      const written = paths.find((path) => placeOf(block, path.split(".")) !== block);
      const [argument = ""] = written ? [written] : paths;
      const id = `${address} ${argument}`;
      if (broken.get(address)?.some(follows) || (found.has(id) && isDoubtful)) continue;
      const path = argument.split(".").filter(Boolean);
      const effect = { kind: "refused" as const, message, others: paths.filter((other) => other !== argument) };
      found.set(id, {
        effect,
        at: placeOf(block, path),
        path,
        use,
        localAddress,
        address,
        doubt: isDoubtful ? "instances" : undefined,
      });
    }
  });
  return [...found.values()];
}

/** The line of an argument, or the nearest block that would hold it. */
function placeOf(block: Block, [name = "", ...rest]: string[]): Position {
  const nested = block.blocks.find((candidate) => nestedName(candidate) === name);
  if (!nested) return attributeOf(block, name) ?? block;
  return rest.length ? placeOf(blocksOf(nested, "content")[0] ?? nested, rest) : nested;
}

function givenOf(block: Block, scope: Scope, isTop: boolean): Given {
  const { attributes, nested } = writtenIn(block, scope, undefined, isTop);
  const blocks = Array.from(
    groupBy(nested, ({ name }) => name),
    ([name, group]): [string, Given["blocks"][string]] => {
      if (group.some(({ exists }) => exists === "unknown")) return [name, UNKNOWN_VALUE];
      return [name, group.flatMap((each) => (each.exists === "yes" ? givenOf(each.body, each.scope, false) : []))];
    },
  );
  return {
    arguments: Object.fromEntries(attributes.map((attribute) => [attribute.name, plain(valueIn(attribute, scope))])),
    blocks: Object.fromEntries(blocks),
  };
}

function plain(value: Value): GivenValue {
  if (value.is !== "known") return value.is === "null" ? null : UNKNOWN_VALUE;
  const { data } = value;
  if (typeof data !== "object") return data;
  return Array.isArray(data)
    ? data.map(plain)
    : Object.fromEntries(Array.from(data, ([key, member]) => [key, plain(member)]));
}
