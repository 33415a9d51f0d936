// The copies that `terraform get` left in a root's .terraform/modules.
import { existsSync, realpathSync } from "node:fs";
import { cached } from "../common/collections.js";
import { joinPaths } from "../common/paths.js";
import type { Engine } from "../common/result.js";
import { asText, type JsonObject, objectsIn, parseObject } from "../net/json.js";
import { parseConstraint } from "../terraform/constraint.js";
import { admits } from "../terraform/range.js";
import type { Mount, RemoteCall } from "../terraform/remote-call.js";
import { parseVersion } from "../terraform/version.js";
import { directorySource, readFromDisk } from "../tree/directory.js";
import { Tree } from "../tree/tree.js";
import { RequestFailure } from "../net/failure.js";
import { packageName, parseAddress } from "./address.js";

const MODULES = ".terraform/modules";
const MANIFEST = "modules.json";

export class InstalledCopies {
  /** By root, and then by key. */
  private readonly manifests = new Map<string, Map<unknown, JsonObject>>();
  private readonly trees = new Map<string, Promise<Tree>>();

  /** `top` is the repository's directory on disk. */
  constructor(private readonly top: string) {}

  has(root: string): boolean {
    return existsSync(`${this.top}/${root}/${MODULES}/${MANIFEST}`);
  }

  /** A copy counts if its source agrees with the call's and its version fits. Anything amiss means that there is none. */
  async find(root: string, call: RemoteCall, engine: Engine): Promise<Mount | undefined> {
    try {
      const record = this.manifestOf(root).get(call.address.replace(/(^|\.)module\./g, "$1"));
      const [, folder, directory = "."] =
        /^\.terraform\/modules\/([\w-][\w.-]*)(?:\/(.+))?$/.exec(asText(record?.Dir) ?? "") ?? [];
      const [identity, name = call.source.id] = identify(call.source.text, engine);
      if (!folder || identity !== identify(asText(record?.Source) ?? "", engine)[0]) return undefined;
      const version = parseVersion(asText(record?.Version) ?? "");
      const terms = call.version ? parseConstraint(call.version.text ?? "", "module") : [];
      if (call.source.kind === "registry" && !(version && terms && admits(terms, version))) return undefined;
      const place = this.placeOf(root, folder);
      const tree = await cached(this.trees, place, () => Tree.open(directorySource(place)));
      if (tree.resolve(directory).kind !== "directory") return undefined;
      const shown = version?.text ?? call.source.revision ?? "HEAD";
      return { tree, directory, name: name.replace(/\/\/+/g, "/"), version: shown };
    } catch {
      return undefined;
    }
  }

  private manifestOf(root: string): Map<unknown, JsonObject> {
    return cached(this.manifests, root, () => {
      this.placeOf(root, MANIFEST);
      const text = readFromDisk(this.top, { path: joinPaths(root, MODULES, MANIFEST), kind: "file" });
      return new Map(objectsIn(parseObject(text ?? "").Modules).map((record) => [record.Key, record]));
    });
  }

  /** Throws where a link leads there. A pull request can commit the manifest, and links that leave the repository. */
  private placeOf(root: string, name: string): string {
    const real = (path: string): string => realpathSync(path).replaceAll("\\", "/");
    const place = joinPaths(real(this.top), root, MODULES, name);
    if (real(place) !== place) throw new Error("It lies behind a link.");
    return place;
  }
}

/** The manifest spells a source out in full. One that we never fetch, such as a bucket, must agree as it is written. */
function identify(source: string, engine: Engine): [identity: string, name?: string] {
  try {
    const address = parseAddress(source, engine);
    const revision = address.kind === "git" ? address.ref : address.kind === "archive" ? address.url.search : "";
    const name = packageName(address);
    return [[name.toLowerCase(), joinPaths(address.subdirectory), revision].join(" "), name];
  } catch (error) {
    if (error instanceof RequestFailure) return [source];
    throw error;
  }
}
