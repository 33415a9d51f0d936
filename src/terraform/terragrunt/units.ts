// Tells a repository's Terragrunt units from the files that they include and the templates that stacks copy.
import { cached, groupBy } from "../../common/collections.js";
import { childOf, isWithin, parentOf } from "../../common/paths.js";
import { loadLibraries } from "../../hcl/evaluator/libraries.js";
import { isSample } from "../confidence.js";
import { LOCK_FILE, STACK_FILE, UNIT_FILES } from "../file-names.js";
import type { Loader } from "../loader.js";
import { type Mounts, NO_MOUNTS } from "../remote-call.js";
import { addStackUnits, type StackUnit } from "./stack.js";
import { readUnit, type Unit } from "./unit.js";

/** A file may name the next one to read, but not without end. */
const MAX_ROUNDS = 10;

export class Units {
  /** By the directory that each runs in. */
  readonly generated = new Map<string, StackUnit>();
  private readonly read = new Map<string, Unit | undefined>();
  private readonly templates: Set<string | undefined>;
  private inclusions?: Map<string, { includer: string }[]>;

  private constructor(
    private readonly loader: Loader,
    private readonly directories: string[],
    stacks: string[],
  ) {
    const byStack = new Map(stacks.map((stack) => [stack, new Map<string, StackUnit>()]));
    for (const [stack, units] of byStack) addStackUnits(units, loader, stack);
    // A stack that another one names is a template too.
    const nested = new Set(
      [...byStack].flatMap(([stack, units]) =>
        [...units.values()].flatMap(({ trail }) => trail.inputs.filter((path) => path !== childOf(stack, STACK_FILE))),
      ),
    );
    for (const [stack, units] of byStack) {
      if (!nested.has(childOf(stack, STACK_FILE))) for (const [path, unit] of units) this.generated.set(path, unit);
    }
    this.templates = new Set(Array.from(this.generated.values(), ({ template }) => template));
  }

  /** Loads the data files that the units' sources, includes and generated files are made from. */
  static async open(loader: Loader, directories: string[], stacks: string[]): Promise<Units> {
    const { tree, files } = loader;
    const settings =
      directories.length || stacks.length
        ? [...tree.entries()].filter(({ path }) => /(?<!\.lock)\.hcl$/.test(path))
        : [];
    const texts = settings.map(({ path }) => tree.text(path) ?? "");
    for (const text of texts) await loadLibraries(text);
    const readsFiles = texts.some((text) => text.includes("file("));
    for (let round = 0; ; round++) {
      const units = new Units(loader, directories, stacks);
      for (const path of readsFiles ? [...directories, ...units.generated.keys()] : []) units.plain(path);
      if (round === MAX_ROUNDS || !(await files.loadWanted())) return units;
    }
  }

  /** A terragrunt.hcl is a unit unless another includes it. `wasUnit` says whether it was a root before the change. */
  at(path: string, mounts: Mounts, wasUnit: () => boolean): Unit | undefined {
    const unit =
      mounts === NO_MOUNTS ? this.plain(path) : readUnit(path, this.loader, mounts, this.generated.get(path));
    // Terragrunt does not nest includes.
    if (!unit || unit.hasInclude) return unit;
    const includers = this.includersOf(path);
    if (!includers.length) return unit;
    const isStillRun = includers.every(isSample) || this.loader.tree.entryAt(childOf(path, LOCK_FILE)) !== undefined;
    return isStillRun && wasUnit() ? unit : undefined;
  }

  /** The units that include a directory's terragrunt.hcl, or that lie below it and include something unknown. */
  includersOf(directory: string): string[] {
    if (!UNIT_FILES.some((name) => this.loader.tree.list(directory).has(name))) return [];
    const includedBy = (includer: string): { includer: string; target: string }[] => {
      const unit = this.plain(includer);
      const above = unit?.includesRead === false ? this.directories.filter((path) => isWithin(includer, path)) : [];
      const named = unit?.included.filter((path) => /(^|\/)terragrunt\.hcl(\.json)?$/.test(path)).map(parentOf) ?? [];
      return [...named, ...above].filter((target) => target !== includer).map((target) => ({ includer, target }));
    };
    this.inclusions ??= groupBy(
      [...this.directories, ...this.generated.keys()].flatMap(includedBy),
      ({ target }) => target,
    );
    return this.inclusions.get(directory)?.map(({ includer }) => includer) ?? [];
  }

  isTemplate(path: string): boolean {
    return this.templates.has(path);
  }

  private plain(path: string): Unit | undefined {
    return cached(this.read, path, () => readUnit(path, this.loader, NO_MOUNTS, this.generated.get(path)));
  }
}
