// The values that a root's variables are given: by variables files, and under them by Terragrunt's inputs.
import { perObject } from "../common/collections.js";
import { isWithin } from "../common/paths.js";
import { valueOf } from "../hcl/evaluator/evaluate.js";
import { type Attribute, attributeOf } from "../hcl/syntax.js";
import { mayBeNull, unknown } from "../hcl/value.js";
import type { ConfigFile } from "./config-file.js";
import { isAutomatic, isConfiguration, isVariables } from "./file-names.js";
import type { Loader } from "./loader.js";
import { isStack } from "./module.js";
import type { GivenValues } from "./module-use.js";
import { emptyTrail } from "./problem.js";
import type { Site } from "./site.js";

/** No file is opened until a variable is asked for. */
export function rootValues(site: Site, loader: Loader): GivenValues {
  let files: ReturnType<typeof variablesFiles> | undefined;
  return (declaration) => {
    // Each deployment of a Stack gives values of its own.
    if (isStack(site.module)) return unknown(declaration);
    const [name = ""] = declaration.labels;
    const { automatic, optional } = (files ??= variablesFiles(site, loader));
    const settings = (among: ConfigFile[]): Attribute[] => among.flatMap(({ body }) => attributeOf(body, name) ?? []);
    const last = settings(automatic).at(-1);
    const usual = last ? valueOf(last) : site.unit?.input(name, declaration);
    // Which file a pipeline passes with -var-file is not known.
    const others = settings(optional);
    if (!others[0]) return usual;
    const fallback = attributeOf(declaration, "default");
    const outcomes = [usual ?? (fallback && valueOf(fallback)), ...others.map((attribute) => valueOf(attribute))];
    return unknown(
      others[0],
      outcomes.some((value) => value && mayBeNull(value)),
    );
  };
}

/** `automatic` are in the order in which they apply: `terraform.tfvars`, then the `.auto.tfvars` files by name. */
function variablesFiles({ path, engine, unit }: Site, loader: Loader): Record<"automatic" | "optional", ConfigFile[]> {
  const open = (directory: string): ConfigFile[] => loader.open(directory, engine, isVariables, emptyTrail());
  // Terragrunt copies the unit's files over those of its source.
  const own = [
    ...new Map([unit?.moduleDirectory ?? path, path].flatMap(open).map((file) => [file.name, file])).values(),
  ];
  const rank = ({ name }: ConfigFile): string => (name.includes(".auto.") ? `1${name}` : `0${name}`);
  // Terragrunt's `extra_arguments` commonly pass files from the directories above.
  const isPassed = (directory: string): boolean =>
    isWithin(directory, path) || (unit?.passesVariables === true && isWithin(path, directory));
  const elsewhere = looseDirectories(loader).filter((directory) => directory !== path && isPassed(directory));
  return {
    automatic: own.filter(({ name }) => isAutomatic(name)).sort((a, b) => (rank(a) < rank(b) ? -1 : 1)),
    optional: [...own.filter(({ name }) => !isAutomatic(name)), ...elsewhere.flatMap(open)],
  };
}

/** Those that hold variables files and no configuration that the files could be meant for. */
const looseDirectories = perObject(({ tree, files }: Loader): string[] =>
  [...tree.directories()].filter(
    (directory) => files.names(directory, isVariables).length && !files.names(directory, isConfiguration).length,
  ),
);
