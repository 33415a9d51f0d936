// Finds the package that a call selects, wherever it is published. Each is fetched once, however many roots call it.
import { cached } from "../common/collections.js";
import { joinPaths } from "../common/paths.js";
import type { Engine } from "../common/result.js";
import { code } from "../common/wording.js";
import { attempt, RequestFailure } from "../net/failure.js";
import type { Run } from "../net/run.js";
import { RegistryClient } from "../registry/client.js";
import { moduleLocation, type ModuleName, moduleVersions } from "../registry/modules.js";
import { parseConstraint } from "../terraform/constraint.js";
import { newestAdmitted, pinOf } from "../terraform/range.js";
import type { Mount, RemoteCall } from "../terraform/remote-call.js";
import { parseVersion, sortedVersions, type Version } from "../terraform/version.js";
import type { Tree } from "../tree/tree.js";
import { type ModuleAddress, packageName, parseAddress } from "./address.js";
import { type Contents, runIsFull, treeOf } from "./contents.js";
import { GitPackages } from "./git-packages.js";

/** In one command, counting each version of each. */
const MAX_PACKAGES = 2000;

export class ModuleLibrary {
  private readonly registry: RegistryClient;
  readonly git: GitPackages;
  private readonly mounts = new Map<string, Promise<Mount>>();
  private readonly archives = new Map<string, Promise<Tree>>();

  constructor(private readonly run: Run) {
    this.registry = new RegistryClient(run);
    this.git = new GitPackages(run);
  }

  /** `instead` is a registry version or a git ref, in place of the call's own. Every failure is a `RequestFailure`. */
  async fetch(call: RemoteCall, engine: Engine, instead?: string): Promise<Mount> {
    const address = this.addressOf(call, engine);
    if (address.kind === "git") address.ref = instead ?? address.ref;
    const constraint = instead ?? call.version?.text;
    return cached(this.mounts, JSON.stringify([address, constraint]), async () => {
      if (this.mounts.size >= MAX_PACKAGES) throw runIsFull(`${MAX_PACKAGES} modules`);
      const name = packageName(address);
      if (address.kind !== "registry") return { ...(await this.open(address, true)), name };
      const [version, location] = await this.locate(address, constraint);
      const release = `${address.host} ${name} ${version}`;
      const { tree, directory } = await this.open(parseAddress(location, engine), false, release);
      return { tree, directory: joinPaths(directory, address.subdirectory), name, version };
    });
  }

  /** The registry's versions or the repository's tags, as they are written there. */
  async releases(call: RemoteCall, engine: Engine): Promise<string[]> {
    const address = this.addressOf(call, engine);
    if (address.kind === "archive") return [];
    return address.kind === "git" ? [...(await this.git.tags(address)).keys()] : moduleVersions(this.registry, address);
  }

  addressOf({ source }: RemoteCall, engine: Engine): ModuleAddress {
    return parseAddress(source.text, engine, this.run.env.TG_TF_DEFAULT_REGISTRY_HOST || undefined);
  }

  private async locate(module: ModuleName, constraint: string | undefined): Promise<[version: string, source: string]> {
    const terms = constraint ? parseConstraint(constraint, "module") : [];
    const pin = terms && pinOf(terms)?.text;
    // The list can be megabytes, and a pin needs it only where the registry writes the version another way.
    const pinned = pin && (await attempt(moduleLocation(this.registry, module, pin)));
    if (pin && typeof pinned === "string") return [pin, pinned];
    if (pinned instanceof RequestFailure && pinned.kind !== "not-found" && pinned.kind !== "offline") throw pinned;
    const newestIn = (texts: string[]): Version | undefined => terms && newestAdmitted(terms, sortedVersions(texts));
    const listed = await moduleVersions(this.registry, module, (texts) => newestIn(texts) !== undefined);
    const chosen = newestIn(listed);
    const written = chosen && listed.find((text) => parseVersion(text)?.text === chosen.text);
    if (chosen && written) return [chosen.text, await moduleLocation(this.registry, module, written)];
    const cause = `The registry has no version that fits ${code(constraint ?? "")}, so ${code("init")} fails.`;
    throw new RequestFailure("not-found", cause, `Correct its ${code("version")}.`);
  }

  /** `release` names an archive that a registry vouches for, whose URL may be signed and differ every time. */
  private async open(address: ModuleAddress, needsTag: boolean, release?: string): Promise<Omit<Mount, "name">> {
    if (address.kind === "registry")
      throw new RequestFailure("malformed", "The registry names another registry for it.", "Tell its makers.");
    if (address.kind === "git")
      return { ...(await this.git.open(address, needsTag)), directory: joinPaths(address.subdirectory) };
    const tree = await cached(this.archives, release ?? address.url.href, async () => {
      const { cache } = this.run;
      const stored = release && (await cache.read<Contents>("modules", release));
      if (stored) return treeOf(stored, this.run);
      const contents = await (await import("./archive.js")).fetchArchive(address, this.run);
      if (release) await cache.write("modules", release, contents);
      return treeOf(contents, this.run);
    });
    const top = [...tree.directories()].find((directory) => directory !== "." && !directory.includes("/"));
    return { tree, directory: joinPaths(address.subdirectory.replace(/^\*/, top ?? ".")), version: "(archive)" };
  }
}
