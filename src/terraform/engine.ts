// Which engine runs a directory, where no flag or policy says.
import { cached } from "../common/collections.js";
import { childOf, parentOf } from "../common/paths.js";
import type { Engine } from "../common/result.js";
import { type Position, Source } from "../hcl/source.js";
import type { Tree } from "../tree/tree.js";
import { isConfiguration, isOpenTofuOnly, VERSION_FILES } from "./file-names.js";
import type { Loader } from "./loader.js";
import type { Lock } from "./lock.js";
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

export class VersionFiles {
  private readonly byDirectory = new Map<string, SelectedCore | undefined>();

  constructor(private readonly tree: Tree) {}

  /** The nearest one at or above a directory. */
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
  const locked =
    lock && engineOfLock(lock, () => loader.module(directory, "terraform").files.map(({ source }) => source.text));
  return locked ?? (names.some(isOpenTofuOnly) ? "opentofu" : undefined);
}

/** A source that spells out its registry is locked under that host by either engine, so it has no vote. */
function engineOfLock(lock: Lock, texts: () => string[] = () => []): Engine | undefined {
  const addresses = [...lock.entries.keys()].filter(engineOf);
  const spelt = texts().filter((text) => /"registry\.(terraform\.io|opentofu\.org)\//i.test(text));
  const votes = addresses
    .filter((address) => !spelt.some((text) => text.toLowerCase().includes(`"${address}"`)))
    .map(engineOf);
  // Nobody spells out OpenTofu's registry for Terraform, while the reverse is common.
  return addresses.some((address) => engineOf(address) === "opentofu") ? "opentofu" : votes[0];
}
