// A Terragrunt unit: the module that its source names, under the unit's own files and the generated ones.
import { childOf, nameOf } from "../../common/paths.js";
import type { Engine } from "../../common/result.js";
import { code } from "../../common/wording.js";
import { expressionOf } from "../../hcl/expression.js";
import type { Position } from "../../hcl/source.js";
import { attributeOf, blocksOf } from "../../hcl/syntax.js";
import { asMap, membersOf, unknown, type Value } from "../../hcl/value.js";
import type { ConfigFile } from "../config-file.js";
import { parseConstraint, type Term } from "../constraint.js";
import { isConfiguration, isOverride, UNIT_FILES, visibleTo } from "../file-names.js";
import type { Loader } from "../loader.js";
import { buildModule, type Module } from "../module.js";
import { mount, placeOf } from "../module-graph.js";
import { emptyTrail, extendTrail, type Trail } from "../problem.js";
import { isRead, isRemote, type Mounts, type RemoteCall } from "../remote-call.js";
import { exposed, inputsIn, type Layer, readLayers, setting } from "./config.js";
import { type Generated, generatedFiles } from "./generate.js";
import { readSource, type UnitSource } from "./source.js";
import type { StackUnit } from "./stack.js";

export interface Unit extends UnitSource {
  directory: string;
  at: Position;
  /** For a unit of a stack, the local directory that it is copied from. */
  template?: string;
  /** Its remote source, after the stack's call that fetches the unit itself. */
  calls: RemoteCall[];
  /** Terragrunt's own files. */
  files: ConfigFile[];
  included: string[];
  generated: Generated[];
  /** No include was left unread. */
  includesRead: boolean;
  /** It includes a file or comes from a stack, as only a unit can. */
  hasInclude: boolean;
  engine?: Engine;
  keepsState: boolean;
  /** False where the unit tells Terragrunt not to keep a lock beside it, or where there is no place for one. */
  keepsLock: boolean;
  /** Its `terraform_version_constraint`, if it has one. */
  coreTerms?: Term[];
  /** Its `extra_arguments` pass variables or files of them. */
  passesVariables: boolean;
  /** What its `inputs` give a variable; undefined where they give it nothing. */
  input(name: string, at: Position): Value | undefined;
  /** Where its own `inputs` write a name out. */
  inputAt(name: string): Position | undefined;
  /** Every path that its readers ask for, also those that only its inputs need. */
  opened(): string[];
  trail: Trail;
}

export function readUnit(directory: string, loader: Loader, mounts: Mounts, stacked?: StackUnit): Unit | undefined {
  if (!stacked && !UNIT_FILES.some((name) => loader.tree.list(directory).has(name))) return undefined;
  const trail = emptyTrail();
  if (stacked) extendTrail(trail, stacked.trail);
  const origin = stacked?.remote && mount({ ...stacked.remote }, mounts);
  const [home, from] = origin ? placeOf(origin) : [loader, stacked ? stacked.template : directory];
  const name = UNIT_FILES.find((candidate) => from !== undefined && home?.tree.list(from).has(candidate));
  const own = name === undefined ? undefined : home?.files.open(childOf(from ?? ".", name), trail);
  if (!own && !stacked) return undefined;
  if (!own && from !== undefined) {
    const message = `${code(directory)} is generated from a source that is no single unit, so it was not read. Review a plan.`;
    trail.gaps.push({ code: "remote-module", message });
  }

  const read = own && readLayers(directory, own, loader.files, trail, stacked && (() => stacked.values()));
  const { layers, included, complete } = read ?? { layers: [], included: [], complete: false };
  const source = setting(layers, "source", "terraform");
  // An include that was not read may hold the source.
  const found: UnitSource = source
    ? readSource(directory, source, loader, trail)
    : { moduleDirectory: complete && !origin ? from : undefined };
  const within = found.remote && isRemote(found.remote.sourceAt) ? origin : undefined;
  // A fetched unit without a source is the module itself.
  const remote = found.remote ? mount({ ...found.remote, within }, mounts) : own && !source ? origin : undefined;
  const binary = nameOf(setting(layers, "terraform_binary")?.text ?? "");
  const core = setting(layers, "terraform_version_constraint");
  const settings = layers.flatMap(({ file }) => blocksOf(file.body, "terraform"));
  const passed = settings
    .flatMap((block) => blocksOf(block, "extra_arguments"))
    .map((block) => block.source.text.slice(block.start, block.end));
  return {
    ...found,
    ...{ directory, trail, included, includesRead: complete, remote, template: stacked?.template },
    at: stacked?.block ??
      (own && blocksOf(own.body, "terraform")[0]) ?? { source: (own as ConfigFile).source, start: 0 },
    calls: [...new Set([origin, remote])].filter((call) => call !== undefined),
    files: layers.map(({ file }) => file),
    generated: generatedFiles(layers, trail),
    hasInclude: !own || stacked !== undefined || blocksOf(own.body, "include").length > 0,
    engine: binary.startsWith("tofu") ? "opentofu" : binary.startsWith("terraform") ? "terraform" : undefined,
    coreTerms: core && (parseConstraint(core.text ?? "", "module") ?? []),
    keepsState: layers.some(
      ({ file: { body } }) => blocksOf(body, "remote_state").length || attributeOf(body, "remote_state"),
    ),
    // Generating a unit from git deletes a lock that was committed in its place.
    keepsLock: !origin && setting(layers, "copy_terraform_lock_file", "terraform")?.text !== "false",
    passesVariables: passed.some((text) => /var[-_]file/.test(text)),
    input: (variable, at) =>
      !complete ||
      passed.some((text) => new RegExp(`(TF_VAR_|[\\s"=])${variable.replace(/\W/g, ".")}"?\\s*=`).test(text))
        ? (inputOf(layers.slice(-1), variable, at) ?? unknown(at))
        : inputOf(layers, variable, at),
    inputAt(variable) {
      const inputs = own && !isRemote(own) ? attributeOf(own.body, "inputs") : undefined;
      const object = inputs && expressionOf(inputs);
      const entry =
        object?.kind === "object" && object.entries.find(({ key }) => key.kind === "literal" && key.value === variable);
      return inputs && entry ? { source: inputs.source, start: entry.key.start } : undefined;
    },
    opened() {
      for (const layer of layers) exposed(layer, { source: layer.file.source, start: 0 });
      stacked?.values();
      return [...trail.inputs, ...(stacked?.trail.inputs ?? [])];
    },
  };
}

function inputOf(layers: Layer[], name: string, at: Position): Value | undefined {
  const given = layers.flatMap((layer) => {
    const inputs = inputsIn(layer);
    if (inputs?.is === "unknown") return { ...inputs, mayBeNull: false, type: undefined };
    return asMap(inputs)?.get(name) ?? [];
  });
  const last = given.at(-1);
  const isMerged = given.length > 1 && last && membersOf(last) && layers.some(({ isDeep }) => isDeep);
  return isMerged ? unknown(at) : last;
}

/** The root module as Terragrunt lays it out. */
export function unitModule(unit: Unit, engine: Engine, loader: Loader): Module {
  const trail = emptyTrail();
  const [home = loader, moduleDirectory = unit.moduleDirectory ?? unit.directory] = placeOf(unit.remote);
  const copied = [
    ...home.open(moduleDirectory, engine, isConfiguration, trail),
    ...loader.open(unit.template ?? unit.directory, engine, isConfiguration, trail),
  ];
  const files = new Map(copied.map((file) => [file.name, file]));
  for (const { name = "", file, yields } of unit.generated) {
    if (yields && files.has(name)) continue;
    if (file) files.set(name, file);
    else files.delete(name);
  }
  const visible = visibleTo(engine, [...files.keys()]).flatMap((name) => files.get(name) ?? []);
  return buildModule(moduleDirectory, visible, engine, trail);
}

/** Whether a part that was not read could hold the unit's constraints. */
export function mayHideConstraints(unit: Unit, module: Module): boolean {
  if (unit.moduleDirectory === undefined && !(unit.remote && isRead(unit.remote))) return true;
  const unread = unit.generated.filter(({ file }) => !file);
  // A module has one required_providers block, which only an override file can replace.
  if (module.requirements.size) return unread.some(({ name }) => name === undefined || isOverride(name));
  return unread.length > 0 || !unit.includesRead;
}
