// One side of a review. Directories are read on demand, so a pull request costs little more than what it touches.
import { byText, cached, groupBy } from "../common/collections.js";
import { ancestry, childOf, isWithin } from "../common/paths.js";
import type { Engine } from "../common/result.js";
import { attributeOf, type Block } from "../hcl/syntax.js";
import { isInToolDirectory } from "../tree/directory.js";
import type { IgnorePattern } from "../tree/gitignore.js";
import type { Tree } from "../tree/tree.js";
import { calledFrom, mayReachOut } from "./callers.js";
import { type Confidence, confidenceOf } from "./confidence.js";
import { type Configuration, loadConfiguration, type Site } from "./configuration.js";
import { engineOfDirectory, VersionFiles } from "./engine.js";
import { isConfiguration, isReadable, LOCK_FILE, UNIT_FILES } from "./file-names.js";
import { FileCache } from "./files.js";
import { Loader } from "./loader.js";
import { readLock } from "./lock.js";
import { emptyTrail } from "./problem.js";
import { readUnit, type Unit, unitModule } from "./terragrunt/unit.js";

export interface Root extends Configuration {
  confidence: Confidence;
  /** For a root without a lock, the pattern that would keep one out of git. */
  ignoredBy?: IgnorePattern;
}

/** What the user says about the layout. */
export interface Layout {
  engine?: Engine;
  isNamedRoot(path: string): boolean;
  isExcluded(path: string): boolean;
}

export class Repository {
  /** Those that hold configuration or a Terragrunt file, sorted. */
  readonly directories: Set<string>;
  readonly loader: Loader;
  private readonly versionFiles: VersionFiles;
  private readonly aboveUnits = new Set<string>();
  private readonly sites = new Map<string, Site>();
  private readonly configurations = new Map<string, Configuration>();
  private readonly roots = new Map<string, Root | undefined>();
  private outward?: string[];
  private calls?: Map<string, { caller: string }[]>;

  private constructor(
    readonly tree: Tree,
    readonly layout: Layout,
    private readonly cache: FileCache,
    private readonly base?: Repository,
  ) {
    this.loader = new Loader(tree, cache);
    this.versionFiles = new VersionFiles(tree);
    const found: string[] = [];
    for (const directory of tree.directories()) {
      const listing = tree.list(directory);
      const isUnit = UNIT_FILES.some((name) => listing.has(name));
      if (!(isUnit || this.loader.files.names(directory, isConfiguration).length) || !this.isOwn(directory)) continue;
      found.push(directory);
      if (isUnit) for (const above of ancestry(directory).slice(1)) this.aboveUnits.add(above);
    }
    this.directories = new Set(found.sort(byText));
  }

  /** With `base`, a directory that had a lock there still counts as locked when roots are told apart. */
  static async open(tree: Tree, layout: Layout, base?: Repository, cache = base?.cache): Promise<Repository> {
    await tree.loadNamed(isReadable);
    return new Repository(tree, layout, cache ?? new FileCache(), base);
  }

  /** The directories that may read files outside themselves. */
  reachingOut(): string[] {
    return (this.outward ??= [...this.directories].filter((directory) => mayReachOut(directory, this.loader.files)));
  }

  /** The directories whose modules, units or tests have this one as a source. */
  callersOf(path: string): string[] {
    const callsIn = (caller: string): { caller: string; target: string }[] =>
      calledFrom(this.siteAt(caller), this.loader).map((target) => ({ caller, target }));
    this.calls ??= groupBy(this.reachingOut().flatMap(callsIn), ({ target }) => target);
    return this.calls.get(path)?.map(({ caller }) => caller) ?? [];
  }

  /** What the files above a directory decide for it, as text to compare. */
  surroundingsOf(path: string): string {
    const lock = childOf(path, LOCK_FILE);
    const core = this.versionFiles.selectedFor(path);
    const isIgnored = !this.tree.entryAt(lock) && this.loader.gitignore.patternFor(lock) !== undefined;
    return `${isIgnored} ${core?.engine} ${core?.version?.text}`;
  }

  configurationAt(path: string): Configuration {
    return cached(this.configurations, path, () => loadConfiguration(this.siteAt(path), this.loader));
  }

  /** Reads these directories first, so that the search for their callers finds the text in memory. */
  rootsAmong(paths: string[]): Root[] {
    for (const path of paths) if (this.directories.has(path) && !this.layout.isExcluded(path)) this.siteAt(path);
    return paths.map((path) => this.rootAt(path)).filter((root) => root !== undefined);
  }

  rootAt(path: string): Root | undefined {
    return cached(this.roots, path, () => {
      const confidence = this.confidenceAt(path);
      if (!confidence) return undefined;
      const configuration = this.configurationAt(path);
      const ignoredBy = configuration.lock ? undefined : this.loader.gitignore.patternFor(childOf(path, LOCK_FILE));
      return Object.assign(configuration, { confidence, ignoredBy });
    });
  }

  private confidenceAt(path: string): Confidence | undefined {
    if (!this.directories.has(path) || this.layout.isExcluded(path)) return undefined;
    const { module, unit, lock, hasUnreadLock } = this.siteAt(path);
    if (this.layout.isNamedRoot(path)) return "certain";
    if (!unit && !module.files.length && !this.loader.files.names(path, isConfiguration).length) return undefined;
    // Running Terragrunt beside its shared settings leaves a lock there, for the providers that they generate.
    const needsNothing = !module.uses.size && !module.calls.length;
    const isShared = !unit && needsNothing && UNIT_FILES.some((name) => this.tree.list(path).has(name));
    const hasLock = Boolean(lock) || hasUnreadLock || Boolean(this.base?.tree.entryAt(childOf(path, LOCK_FILE)));
    const confidence = confidenceOf({
      path,
      isUnit: unit !== undefined,
      hasLock: hasLock && !isShared,
      hasBackend: module.backend !== undefined,
      configuresProvider: module.providerBlocks.some(({ block }) => !this.isProxy(block, path)),
      isAlone: this.directories.size === 1,
      callers: () => this.callersOf(path),
    });
    // The block that made it a root may lie past the fault.
    return confidence ?? (module.files.some(({ fault }) => fault) ? this.base?.confidenceAt(path) : undefined);
  }

  /** Before `configuration_aliases`, a module asked for a provider with a block that held only an alias. */
  private isProxy(block: Block, path: string): boolean {
    if (!attributeOf(block, "alias")) return false;
    const file = this.siteAt(path).module.files.find(({ source }) => source === block.source);
    const whole = file?.body.blocks.find(({ start }) => start === block.start);
    return whole?.blocks.length === 0 && whole.attributes.every(({ name }) => name === "alias" || name === "version");
  }

  private siteAt(path: string): Site {
    return cached(this.sites, path, () => {
      const { loader, base } = this;
      const trail = emptyTrail();
      const unit = this.unitAt(path);
      // Terragrunt copies a lock from the source module when the unit has none.
      const places = [path, unit?.moduleDirectory ?? path].map((directory) => childOf(directory, LOCK_FILE));
      const lockPath = places.find((place) => this.tree.entryAt(place));
      for (const place of places) trail.inputs.push(place);
      for (const name of UNIT_FILES) trail.inputs.push(childOf(path, name));
      const file = lockPath === undefined ? undefined : loader.files.open(lockPath, trail);
      const lock = lockPath === undefined || !file ? undefined : readLock(lockPath, file);
      const selectedCore = this.versionFiles.selectedFor(path);
      const lostItsLock = !lock?.entries.size && base?.tree.entryAt(childOf(path, LOCK_FILE));
      const engine =
        this.layout.engine ??
        unit?.engine ??
        engineOfDirectory(unit?.moduleDirectory ?? path, lock, loader) ??
        (lostItsLock ? base?.siteAt(path).engine : selectedCore?.engine) ??
        "terraform";
      const module = unit ? unitModule(unit, engine, loader) : loader.module(path, engine);
      return { path, engine, module, unit, lock, hasUnreadLock: lockPath !== undefined && !lock, selectedCore, trail };
    });
  }

  /** A terragrunt.hcl with units below it holds their shared settings, unless it is plainly a unit as well. */
  private unitAt(path: string): Unit | undefined {
    const unit = readUnit(path, this.loader);
    return unit?.hasInclude || !this.aboveUnits.has(path) ? unit : undefined;
  }

  private isOwn(directory: string): boolean {
    return !isInToolDirectory(directory) && !this.loader.submodules.some((submodule) => isWithin(directory, submodule));
  }
}
