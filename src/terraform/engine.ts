// Which engine runs a directory, where no flag or policy says.
import { cached } from "../common/collections.js";
import { childOf, parentOf } from "../common/paths.js";
import type { Engine } from "../common/result.js";
import { type Position, Source } from "../hcl/source.js";
import { attributeOf, type Block, blocksOf } from "../hcl/syntax.js";
import type { Tree } from "../tree/tree.js";
import { ATLANTIS_FILES, isConfiguration, isOpenTofuOnly, VERSION_FILES } from "./file-names.js";
import type { Loader } from "./loader.js";
import type { Lock } from "./lock.js";
import { fullBlocks, type Module } from "./module.js";
import { engineOf } from "./provider-address.js";
import { parseVersion, type Version } from "./version.js";

/** What a version manager's file selects. */
export interface SelectedCore {
  engine: Engine;
  /** Undefined for such choices as "latest". */
  version?: Version;
  at: Position;
}

const TOOL_LINE = /^\ufeff?[ \t]*"?(terraform|opentofu)"?(?:[ \t]*=[ \t]*|[ \t]+)["']?([^\s"']+)/m;

/** What files outside a root say about the engine that runs it. */
export class EngineHints {
  private readonly byDirectory = new Map<string, SelectedCore | undefined>();

  private constructor(
    private readonly tree: Tree,
    private readonly distributions: Map<string, Engine>,
  ) {}

  static async open(tree: Tree): Promise<EngineHints> {
    const text = ATLANTIS_FILES.map((name) => tree.text(name)).find(Boolean);
    const isTelling = text?.includes("terraform_distribution");
    return new EngineHints(
      tree,
      text && isTelling ? (await import("./atlantis.js")).distributionsIn(text) : new Map<string, Engine>(),
    );
  }

  /** The engine with which Atlantis runs a directory, where its settings name one. */
  distributionOf(directory: string): Engine | undefined {
    return this.distributions.get(directory);
  }

  /** The nearest version file at or above a directory. */
  selectedFor(directory: string): SelectedCore | undefined {
    return cached(this.byDirectory, directory, () => {
      const present = VERSION_FILES.filter((name) => this.tree.list(directory).has(name));
      const own = present.map((name) => this.read(childOf(directory, name), name)).find(Boolean);
      return own ?? (directory === "." ? undefined : this.selectedFor(parentOf(directory)));
    });
  }

  private read(path: string, name: string): SelectedCore | undefined {
    const text = this.tree.text(path);
    if (text === undefined) return undefined;
    const source = new Source(path, text);
    if (name.endsWith("-version") || name === ".tfswitchrc") {
      const engine = name === ".opentofu-version" ? "opentofu" : "terraform";
      return { engine, version: parseVersion(text.trim()), at: { source, start: 0 } };
    }
    const match = TOOL_LINE.exec(text);
    return match
      ? { engine: match[1] as Engine, version: parseVersion(match[2] ?? ""), at: { source, start: match.index } }
      : undefined;
  }
}

/** The engine that a directory's own files point to, if they do. */
export function engineOfDirectory(directory: string, lock: Lock | undefined, loader: Loader): Engine | undefined {
  const names = loader.files.names(directory, isConfiguration);
  // Terraform would find nothing to read here, whatever wrote the lock.
  if (names.length && names.every(isOpenTofuOnly)) return "opentofu";
  const module = loader.module(directory, "terraform");
  const locked = lock && engineOfLock(lock, module);
  return locked ?? (names.some(isOpenTofuOnly) || usesOpenTofuSyntax(module) ? "opentofu" : undefined);
}

function usesOpenTofuSyntax(module: Module): boolean {
  const repeats = ({ source, start, end }: Block): boolean =>
    source.text.slice(start, end).includes("for_each") &&
    fullBlocks(module).some((block) => block.type === "provider" && attributeOf(block, "for_each"));
  return (
    module.settings.some((block) => blocksOf(block, "encryption").length) ||
    module.files.some(({ outline }) => outline.some(({ type }) => type === "language")) ||
    module.providerBlocks.some(({ block }) => repeats(block))
  );
}

/** A source that spells out its registry is locked under that host by either engine, so it has no vote. */
function engineOfLock(lock: Lock, { files }: Module): Engine | undefined {
  const addresses = [...lock.entries.keys()].filter(engineOf);
  const spelt = files
    .map(({ source }) => source.text)
    .filter((text) => /"registry\.(terraform\.io|opentofu\.org)\//i.test(text));
  const votes = addresses
    .filter((address) => !spelt.some((text) => text.toLowerCase().includes(`"${address}"`)))
    .map(engineOf);
  // Nobody spells out OpenTofu's registry for Terraform, while the reverse is common.
  return addresses.some((address) => engineOf(address) === "opentofu") ? "opentofu" : votes[0];
}
