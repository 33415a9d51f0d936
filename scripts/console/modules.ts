// Compares the expressions of real modules, with default inputs.

import { cached, unique } from "../../src/common/collections.js";
import { valueOf } from "../../src/hcl/evaluator/evaluate.js";
import { descendants, expressionOf } from "../../src/hcl/expression.js";

import { allAttributes, attributeNames, referencesIn } from "../../src/hcl/references.js";
import { describePosition } from "../../src/hcl/source.js";
import { type Attribute, attributeOf } from "../../src/hcl/syntax.js";
import { asNumber, entriesOf } from "../../src/hcl/value.js";
import type { ModuleUse } from "../../src/terraform/module-use.js";
import { declared, fullBlocks, localsOf } from "../../src/terraform/module.js";
import { Repository } from "../../src/terraform/repository.js";
import { ModuleScope } from "../../src/terraform/scope.js";
import { directorySource } from "../../src/tree/directory.js";
import { Tree } from "../../src/tree/tree.js";
import { compareAll, type Comparison } from "./compare.js";

/** What keeps a value from following from the defaults, weightiest first. */
const SOURCES = ["a resource", "a file", "a required variable"] as const;

/** The `count` or `for_each` of a resource, data source or module call. */
export interface Repetition {
  place: string;
  /** What it reaches through locals, in any branch. */
  restsOn: (typeof SOURCES)[number] | "defaults";
  isDecided: boolean;
}

const NOT_A_MODULE = /(^|\/)(\.\w+|examples?|tests?|fixtures|wrappers)\//;
/** Their arguments are names or types, or an error in them cannot be caught. */
const NO_VALUES = ["depends_on", "provider", "providers", "ignore_changes", "replace_triggered_by", "iterator", "when"];
const UNKNOWN = "var.given_by_nobody";

/** The modules in a clone, apart from its examples, tests and generated wrappers. */
export async function modulesIn(clone: string): Promise<ModuleUse[]> {
  const layout = { engine: "terraform", isNamedRoot: () => false, isExcluded: () => false } as const;
  const repository = await Repository.open(await Tree.open(directorySource(clone)), layout);
  const directories = [...repository.directories].filter((directory) => !NOT_A_MODULE.test(`${directory}/`));
  return directories.map((directory) => repository.configurationAt(directory).top);
}

function withDefaults(use: ModuleUse): ModuleScope {
  return new ModuleScope(use, () => undefined);
}

function textOf({ source, valueStart, end }: Attribute): string {
  return source.text.slice(valueStart, end);
}

/** For Terraform, which has no provider here: all but variables and locals is bound to an unknown. */
function withoutResources(attribute: Attribute): string {
  const parts = descendants(expressionOf(attribute));
  if (parts.some((part) => part.kind === "call" && part.name.startsWith("provider::"))) return UNKNOWN;
  const roots = unique(referencesIn(attribute).map(({ root }) => root)).filter((root) => !/^(var|local)$/.test(root));
  return roots.reduce((text, root) => `[for ${root} in [${UNKNOWN}] : ${text}][0]`, `(${textOf(attribute)}\n)`);
}

export function compareModule(use: ModuleUse): Comparison[] {
  const { module } = use;
  const variables = [...declared(module, "variable").values()];
  const locals = [...localsOf(module).values()];
  const declarations = [
    `variable "${UNKNOWN.slice(4)}" {}\n`,
    ...variables.map(({ labels, attributes }) => {
      const kept = attributes.filter(({ name }) => name === "type" || name === "default");
      return `variable "${labels[0]}" {\n${kept.map((a) => `${a.name} = ${textOf(a)}\n`).join("")}}\n`;
    }),
    `locals {\n${locals.map((local) => `${local.name} = ${withoutResources(local)}\n`).join("")}}\n`,
  ];
  const attributes = fullBlocks(module)
    .filter(({ type }) => ["locals", "resource", "data", "module", "output"].includes(type))
    .flatMap(allAttributes)
    .filter(
      (attribute) => !NO_VALUES.includes(attribute.name) && !/^(literal|name)$/.test(expressionOf(attribute).kind),
    );
  const asked = new Map(attributes.map((attribute) => [textOf(attribute), withoutResources(attribute)]));
  return compareAll(declarations.join(""), withDefaults(use), [...asked.keys()], (text) => asked.get(text) ?? text);
}

export function repetitionsIn(use: ModuleUse): Repetition[] {
  const { module } = use;
  const scope = withDefaults(use);
  const locals = localsOf(module);
  const required = [...declared(module, "variable").values()].flatMap((block) =>
    attributeOf(block, "default") ? [] : block.labels,
  );
  const reached = new Map<Attribute, Repetition["restsOn"][]>();
  const reach = (attribute: Attribute): Repetition["restsOn"][] =>
    cached(reached, attribute, () =>
      unique([
        ...(/\b(file\w*|templatefile)\(/.test(textOf(attribute)) ? (["a file"] as const) : []),
        ...referencesIn(attribute).flatMap(({ root, steps }) => {
          const [name = ""] = attributeNames(steps);
          const local = root === "local" && locals.get(name);
          if (local) return reach(local);
          if (root === "var") return required.includes(name) ? "a required variable" : [];
          return root === "path" || root === "terraform" ? [] : "a resource";
        }),
      ]),
    );
  return fullBlocks(module)
    .filter(({ type }) => ["resource", "data", "module"].includes(type))
    .flatMap(({ attributes }) => attributes.filter(({ name }) => name === "count" || name === "for_each"))
    .map((attribute) => {
      const value = valueOf(attribute, scope);
      const hasKeys = entriesOf(value)?.every(([key]) => key.is === "known") ?? false;
      return {
        place: describePosition(attribute),
        restsOn: SOURCES.find((source) => reach(attribute).includes(source)) ?? "defaults",
        isDecided: attribute.name === "count" ? asNumber(value) !== undefined : hasKeys,
      };
    });
}
