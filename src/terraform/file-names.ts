import type { Engine } from "../common/result.js";

export const LOCK_FILE = ".terraform.lock.hcl";
export const UNIT_FILES = ["terragrunt.hcl", "terragrunt.hcl.json"];
export const STACK_FILE = "terragrunt.stack.hcl";
export const ATLANTIS_FILES = ["atlantis.yaml", "atlantis.yml"];
export const VERSION_FILES = [
  ".opentofu-version",
  ".terraform-version",
  ".tfswitchrc",
  ".tool-versions",
  "mise.toml",
  ".mise.toml",
];

const CONFIGURATION = /^[^.].*\.((tf|tofu)(\.json)?|tf(component|stack)\.(hcl|json))$/s;
const COMPONENTS = /^[^.].*\.tf(component|stack)\.(hcl|json)$/s;
const TEST = /^[^.].*\.(tf|tofu)test\.(hcl|json)$/s;
const OPENTOFU_ONLY = /\.tofu(\.json|test\.hcl|test\.json)?$/;
const VARIABLES = /^(terraform|.*\.auto)\.tfvars(\.json)?$/s;

// Nearly every name ends in .tf, and needs no pattern.
export const isConfiguration = (name: string): boolean =>
  name.endsWith(".tf") ? name[0] !== "." : CONFIGURATION.test(name);
export const isTest = (name: string): boolean => !name.endsWith(".tf") && TEST.test(name);
export const isOpenTofuOnly = (name: string): boolean => !name.endsWith(".tf") && OPENTOFU_ONLY.test(name);
export const isOverride = (name: string): boolean =>
  name.includes("override") && /(^|_)override\.(tf|tofu)(\.json)?$/.test(name);
/** A file of a Terraform Stack, under its present suffix or its former one. */
export const isComponents = (name: string): boolean => !name.endsWith(".tf") && COMPONENTS.test(name);
export const isVariables = (name: string): boolean => name.endsWith(".tfvars") || name.endsWith(".tfvars.json");
/** A variables file that the engine loads without being told to. */
export const isAutomatic = (name: string): boolean => VARIABLES.test(name);

/** Whether loading a root could ask for a file of this name. */
export function isReadable(name: string): boolean {
  if (name.endsWith(".tf")) return true;
  return (
    /\.(tf|tofu|tfvars|hcl)(\.json)?$|(test|\.tfcomponent|\.tfstack)\.json$|^\.git(ignore|modules)$|^atlantis\.ya?ml$/.test(
      name,
    ) || VERSION_FILES.includes(name)
  );
}

/** The files that an engine reads, in its order. For OpenTofu `x.tofu` shadows `x.tf`, and Terraform never sees it. */
export function visibleTo(engine: Engine, all: string[]): string[] {
  // A directory that has ordinary files too is read as a module.
  const names = all.some(isComponents) && !all.every(isComponents) ? all.filter((name) => !isComponents(name)) : all;
  const own = names.filter(isOpenTofuOnly);
  if (!own.length) return names.toSorted();
  const hidden = new Set(engine === "terraform" ? own : own.map((name) => name.replace(OPENTOFU_ONLY, ".tf$1")));
  return names.filter((name) => !hidden.has(name)).sort();
}
