// One side of a review. Directories are read on demand, so a pull request costs little more than what it touches.
import { byText, cached, groupBy } from "../common/collections.js";
import { childOf, isWithin, parentOf } from "../common/paths.js";
import type { Engine } from "../common/result.js";
import { attributeOf, type Block } from "../hcl/syntax.js";
import { isInToolDirectory } from "../tree/directory.js";
import type { IgnorePattern } from "../tree/gitignore.js";
import type { Tree } from "../tree/tree.js";
import { calledFrom, mayReachOut } from "./callers.js";
import { type Confidence, confidenceOf, isSample, type Signals } from "./confidence.js";
import { type Configuration, loadConfiguration } from "./configuration.js";
import { EngineHints } from "./engine.js";
import { isConfiguration, isReadable, LOCK_FILE, STACK_FILE, UNIT_FILES } from "./file-names.js";
import { FileCache } from "./files.js";
import { Loader } from "./loader.js";
import { isStack } from "./module.js";
import { type Mounts, NO_MOUNTS } from "./remote-call.js";
import { loadSite, type Site } from "./site.js";
import { Units } from "./terragrunt/units.js";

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
  private readonly sites = new Map<string, Site>();
  private readonly configurations = new Map<string, Configuration>();
  private readonly roots = new Map<string, Root | undefined>();
  private outward?: string[];
  private calls?: Map<string, { caller: string }[]>;
  private grandparents?: Set<string>;
  private linkTargets?: Set<string>;

  private constructor(
    readonly tree: Tree,
    readonly layout: Layout,
    /** Those that hold configuration or a Terragrunt file, and those that a Terragrunt stack generates. Sorted. */
    readonly directories: Set<string>,
    readonly loader: Loader,
    private readonly units: Units,
    private readonly hints: EngineHints,
    private readonly cache: FileCache,
    private readonly base?: Repository,
  ) {}

  /** With `base`, what was a root there remains one. */
  static async open(tree: Tree, layout: Layout, base?: Repository, shared = base?.cache): Promise<Repository> {
    await tree.loadNamed(isReadable);
    const cache = shared ?? new FileCache();
    const loader = new Loader(tree, cache);
    const [found, withUnits, withStacks]: [string[], string[], string[]] = [[], [], []];
    for (const directory of tree.directories()) {
      const listing = tree.list(directory);
      const isUnit = UNIT_FILES.some((name) => listing.has(name));
      const isSite = isUnit || loader.files.names(directory, isConfiguration).length > 0;
      if (!isSite && !listing.has(STACK_FILE)) continue;
      if (isInToolDirectory(directory) || loader.submodules.some((submodule) => isWithin(directory, submodule)))
        continue;
      if (isSite) found.push(directory);
      if (isUnit) withUnits.push(directory);
      if (listing.has(STACK_FILE)) withStacks.push(directory);
    }
    const units = await Units.open(loader, withUnits, withStacks);
    const directories = new Set([...found, ...units.generated.keys()].sort(byText));
    return new Repository(tree, layout, directories, loader, units, await EngineHints.open(tree), cache, base);
  }

  /** The same repository with some files' contents replaced or added. What has not changed is not parsed again. */
  async withFiles(files: ReadonlyMap<string, string>): Promise<Repository> {
    return Repository.open(await this.tree.withFiles(files), this.layout, undefined, this.cache);
  }

  /** The directories that may read files outside themselves. */
  reachingOut(): string[] {
    const reaches = (directory: string): boolean =>
      this.units.generated.has(directory) || mayReachOut(directory, this.loader.files) || this.mayCallBare(directory);
    return (this.outward ??= [...this.directories].filter(reaches));
  }

  /** The directories that Terragrunt stacks generate. */
  generated(): Iterable<string> {
    return this.units.generated.keys();
  }

  /** The directories whose modules, units or tests have this one as a source, or whose units include its file. */
  callersOf(path: string): string[] {
    const callsIn = (caller: string): { caller: string; target: string }[] =>
      calledFrom(this.siteAt(caller), this.loader).map((target) => ({ caller, target }));
    this.calls ??= groupBy(this.reachingOut().flatMap(callsIn), ({ target }) => target);
    return [...(this.calls.get(path)?.map(({ caller }) => caller) ?? []), ...this.units.includersOf(path)];
  }

  /** What the files above a directory decide for it, as text to compare. */
  surroundingsOf(path: string): string {
    const { gitignore } = this.loader;
    const lock = childOf(path, LOCK_FILE);
    const core = this.hints.selectedFor(path);
    const isIgnored = !this.tree.entryAt(lock) && gitignore.patternFor(lock) !== undefined;
    return `${isIgnored} ${core?.engine} ${core?.version?.text} ${this.hints.distributionOf(path)}`;
  }

  configurationAt(path: string): Configuration {
    return cached(this.configurations, path, () => loadConfiguration(this.siteAt(path), this.loader, NO_MOUNTS));
  }

  /** Reads these directories first, so that the search for their callers finds the text in memory. */
  rootsAmong(paths: string[]): Root[] {
    for (const path of paths) if (this.directories.has(path) && !this.layout.isExcluded(path)) this.siteAt(path);
    return paths.map((path) => this.rootAt(path)).filter((root) => root !== undefined);
  }

  /** As the repository alone gives it, with no remote module read. */
  rootAt(path: string): Root | undefined {
    return cached(this.roots, path, () => {
      const confidence = this.confidenceAt(path);
      return confidence && this.asRoot(this.configurationAt(path), confidence);
    });
  }

  /** A directory that is no root on its own showing, as one. It must keep state or a lock, and no root may call it. */
  possibleHeirAt(path: string): Root | undefined {
    if (!this.directories.has(path) || this.layout.isExcluded(path) || this.rootAt(path)) return undefined;
    const { module, lock, unit } = this.siteAt(path);
    const isPossible = (module.backend ?? lock ?? unit) && this.hasConfiguration(path) && !this.isCalledByARoot(path);
    return isPossible ? this.asRoot(this.configurationAt(path), "likely") : undefined;
  }

  /** Makes a root of a possible heir, since `old` has moved there. */
  inherit(heir: Root, old: Root): void {
    if (heir.module.backend && heir.lock) heir.confidence = old.confidence;
    this.roots.set(heir.path, heir);
  }

  /** The same root, loaded again with the packages and files that have been fetched since. */
  remount({ path, unit, confidence }: Root, mounts: Mounts): Root {
    const site = unit ? this.loadSite(path, mounts) : this.siteAt(path);
    return this.asRoot(loadConfiguration(site, this.loader, mounts), confidence);
  }

  private asRoot(configuration: Configuration, confidence: Confidence): Root {
    const { path, lock, unit } = configuration;
    const ignoredBy = lock ? undefined : this.loader.gitignore.patternFor(childOf(unit?.template ?? path, LOCK_FILE));
    return Object.assign(configuration, { confidence, ignoredBy });
  }

  private confidenceAt(path: string): Confidence | undefined {
    if (!this.directories.has(path) || this.layout.isExcluded(path)) return undefined;
    if (this.layout.isNamedRoot(path)) return "certain";
    const own = this.evidentConfidence(path);
    const former = own === "certain" ? undefined : this.base?.confidenceAt(path);
    if (!former || !this.hasConfiguration(path) || this.isCalledByARoot(path)) return own;
    // No edit lets a root slip out. But a lock in a library is often a stray, and deleting it is then right.
    const { lock, hasUnreadLock } = this.siteAt(path);
    const restedOnLock = !lock && !hasUnreadLock && !this.base?.evidentConfidence(path, { hasLock: false });
    return restedOnLock ? "likely" : former;
  }

  /** What this side's own files say of a directory. */
  private evidentConfidence(path: string, assumed?: Partial<Signals>): Confidence | undefined {
    const { module, unit, lock, hasUnreadLock } = this.siteAt(path);
    const hasLock = Boolean(lock) || hasUnreadLock;
    if (!this.hasConfiguration(path) || this.units.isTemplate(path) || (!hasLock && this.isOnlyLinked(path)))
      return undefined;
    // Running Terragrunt beside its shared settings leaves a lock there, for the providers that they generate.
    const needsNothing = !module.uses.size && !module.calls.length;
    const isShared = !unit && needsNothing && UNIT_FILES.some((name) => this.tree.list(path).has(name));
    return confidenceOf({
      path,
      isUnit: unit !== undefined,
      keepsState: unit?.keepsState ?? false,
      hasLock: hasLock && !isShared,
      hasBackend: module.backend !== undefined || isStack(module),
      configuresProvider: module.providerBlocks.some(({ block }) => !this.isProxy(block, path)),
      isAlone: this.directories.size === 1,
      callers: () => this.callersOf(path),
      ...assumed,
    });
  }

  private hasConfiguration(path: string): boolean {
    const { unit, module } = this.siteAt(path);
    if (this.loader.files.names(path, isConfiguration).length) return true;
    // A Terragrunt file without a source only holds settings, unless it generates something to run.
    const generatesWork = module.resources.length > 0 || module.calls.length > 0 || unit?.hasInclude === true;
    return unit !== undefined && (unit.moduleDirectory !== path || generatesWork);
  }

  /** Whether a root outside sample paths calls it, through any number of modules. */
  private isCalledByARoot(path: string): boolean {
    const callers = new Set(this.callersOf(path));
    for (const caller of callers) {
      if (caller === path || this.layout.isExcluded(caller)) continue;
      if (!isSample(caller) && (this.layout.isNamedRoot(caller) || this.evidentConfidence(caller))) return true;
      for (const next of this.callersOf(caller)) callers.add(next);
    }
    return false;
  }

  /** Its files are all targets of symlinks, and so are judged where the links are. */
  private isOnlyLinked(path: string): boolean {
    const { tree } = this;
    if (!tree.symlinks.length) return false;
    const elsewhere = ({ path: link }: { path: string }): string | never[] => {
      const target = tree.resolve(link).path;
      return parentOf(target) === parentOf(link) ? [] : target;
    };
    const targets = (this.linkTargets ??= new Set(tree.symlinks.flatMap(elsewhere)));
    const names = this.loader.files.names(path, (name) => isConfiguration(name) || UNIT_FILES.includes(name));
    return names.length > 0 && names.every((name) => targets.has(childOf(path, name)));
  }

  /** Terraform 0.11 reads `modules/app` as a local path, so a directory may call those below it by such a name. */
  private mayCallBare(directory: string): boolean {
    this.grandparents ??= new Set([...this.directories].map((path) => parentOf(parentOf(path))));
    return this.grandparents.has(directory);
  }

  /** Before `configuration_aliases`, a module asked for a provider with a block that held only an alias. */
  private isProxy(block: Block, path: string): boolean {
    if (!attributeOf(block, "alias")) return false;
    const file = this.siteAt(path).module.files.find(({ source }) => source === block.source);
    const whole = file?.body.blocks.find(({ start }) => start === block.start);
    return whole?.blocks.length === 0 && whole.attributes.every(({ name }) => name === "alias" || name === "version");
  }

  private siteAt(path: string): Site {
    return cached(this.sites, path, () => this.loadSite(path, NO_MOUNTS));
  }

  private loadSite(path: string, mounts: Mounts): Site {
    const { loader, hints, base } = this;
    const hadLock = base?.tree.entryAt(childOf(path, LOCK_FILE)) !== undefined;
    // An include of its file by a sample does not make a former unit mere settings.
    const wasUnit = (): boolean => base?.rootAt(path)?.unit !== undefined;
    return loadSite(path, this.units.at(path, mounts, wasUnit), {
      loader,
      hints,
      engine: this.layout.engine,
      formerEngine: () => (hadLock ? base?.siteAt(path).engine : undefined),
    });
  }
}
