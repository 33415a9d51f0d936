// Loads a root, fetches the modules that it turns out to call, and loads it again until nothing is missing.
import { cached, perObject } from "../common/collections.js";
import { loadLibraries } from "../hcl/evaluator/libraries.js";
import { attempt, RequestFailure } from "../net/failure.js";
import type { Run } from "../net/run.js";
import { openFiles } from "../terraform/opened-files.js";
import type { Mounts, RemoteCall } from "../terraform/remote-call.js";
import type { Repository, Root } from "../terraform/repository.js";
import { InstalledCopies } from "./installed.js";
import type { ModuleLibrary } from "./library.js";

type Found = NonNullable<ReturnType<Mounts>>;

const REMEDIES: Partial<Record<RequestFailure["kind"], string>> = {
  offline: "run online",
  "host-not-allowed": "add the host to `registry-hosts`",
  unsupported: "run `terraform get` first",
  unauthorized: "give git or the registry credentials",
  "not-found": "check the source and version",
  redirect: "check the source",
  "too-large": "review a plan",
};

const mounters = perObject<Run, Map<string | undefined, Mounter>>(() => new Map());

export class Mounter {
  private readonly copies?: InstalledCopies;
  private opened?: Promise<ModuleLibrary>;

  private constructor(
    private readonly run: Run,
    top?: string,
  ) {
    this.copies = top === undefined ? undefined : new InstalledCopies(top);
  }

  /** One for each run, so that a command that reviews many times fetches once. `top` is the repository on disk. */
  static of(run: Run, top?: string): Mounter {
    return cached(mounters(run), top, () => new Mounter(run, top));
  }

  library(): Promise<ModuleLibrary> {
    return (this.opened ??= import("./library.js").then(({ ModuleLibrary }) => new ModuleLibrary(this.run)));
  }

  async installed(repository: Repository, root: Root): Promise<Root> {
    if (!root.remoteCalls.length || !this.copies?.has(root.path)) return root;
    return this.settle(repository, root, async (call) => ({
      mount: await this.copies?.find(root.path, call, root.engine),
    }));
  }

  fetched(repository: Repository, root: Root, except?: Set<string>): Promise<Root> {
    return this.settle(repository, root, async (call) => (except?.has(call.address) ? {} : this.find(root, call)));
  }

  /** The root as it would be if some calls, by address, named another version or ref. */
  withVersions(repository: Repository, root: Root, versions: Map<string, string>): Promise<Root> {
    return this.settle(repository, root, (call) => this.find(root, call, versions.get(call.address)));
  }

  private async find({ path, engine }: Root, call: RemoteCall, instead?: string): Promise<Found> {
    const mount = await attempt((await this.library()).fetch(call, engine, instead));
    if (!(mount instanceof RequestFailure)) return { mount };
    const copy = instead === undefined && (await this.copies?.find(path, call, engine));
    return copy
      ? { mount: copy }
      : { failure: `${mount.message} ${mount.remedy}`, remedyInBrief: REMEDIES[mount.kind] ?? "run again" };
  }

  private async settle(repository: Repository, start: Root, find: (call: RemoteCall) => Promise<Found>): Promise<Root> {
    const found = new Map<string, Found>();
    const keyOf = ({ address, source, version }: RemoteCall): string => `${address} ${version?.text} ${source.text}`;
    for (;;) {
      const root = repository.remount(start, (call) => found.get(keyOf(call)));
      const files = [...root.modules.flatMap(({ module }) => module.files), ...(root.unit?.files ?? [])];
      for (const { source } of files) await loadLibraries(source.text);
      const wanted = root.remoteCalls.filter(
        (call) => !found.has(keyOf(call)) && !call.failure && (!call.version || call.version.text !== undefined),
      );
      openFiles(root);
      const [hasNewFiles] = await Promise.all([
        repository.loader.files.loadWanted(),
        ...wanted.map(async (call) => found.set(keyOf(call), await find(call))),
      ]);
      if (!wanted.length && !hasNewFiles) return root;
    }
  }
}
