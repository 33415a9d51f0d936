// The copies that `terraform get` left in a root's .terraform/modules.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { cached } from "../common/collections.js";
import { joinPaths } from "../common/paths.js";
import type { Engine } from "../common/result.js";
import { asText, objectsIn, parseObject } from "../net/json.js";
import { parseConstraint } from "../terraform/constraint.js";
import { admits } from "../terraform/range.js";
import type { Mount, RemoteCall } from "../terraform/remote-call.js";
import { parseVersion } from "../terraform/version.js";
import { directorySource } from "../tree/directory.js";
import { Tree } from "../tree/tree.js";
import { packageName, parseAddress } from "./address.js";

const MODULES = ".terraform/modules";

export class InstalledCopies {
  private readonly trees = new Map<string, Promise<Tree>>();

  /** `top` is the repository's directory on disk. */
  constructor(private readonly top: string) {}

  has(root: string): boolean {
    return existsSync(`${this.top}/${root}/${MODULES}/modules.json`);
  }

  /** A copy counts if its source agrees with the call's and its version fits. Anything amiss means that there is none. */
  async find(root: string, call: RemoteCall, engine: Engine): Promise<Mount | undefined> {
    const place = joinPaths(this.top, root, MODULES);
    try {
      const key = call.address.replace(/(^|\.)module\./g, "$1");
      const manifest = parseObject(readFileSync(`${place}/modules.json`, "utf8"));
      const record = objectsIn(manifest.Modules).find(({ Key }) => Key === key);
      const [address, installed] = [call.source.text, asText(record?.Source) ?? ""].map((text) =>
        parseAddress(text, engine),
      );
      const [, folder, directory = "."] =
        /^\.terraform\/modules\/([\w-][\w.-]*)(?:\/(.+))?$/.exec(asText(record?.Dir) ?? "") ?? [];
      if (!address || !installed || !folder) return undefined;
      const [wanted, found] = [address, installed].map((side) =>
        [packageName(side).toLowerCase(), joinPaths(side.subdirectory), side.kind === "git" && side.ref].join(" "),
      );
      const version = parseVersion(asText(record?.Version) ?? "");
      const terms = call.version ? parseConstraint(call.version.text ?? "", "module") : [];
      if (wanted !== found || (address.kind === "registry" && !(version && terms && admits(terms, version))))
        return undefined;
      // A pull request can commit the manifest, and links that lead out of the repository with it.
      const real = realpathSync(`${place}/${folder}`).replaceAll("\\", "/");
      if (real !== joinPaths(realpathSync(this.top).replaceAll("\\", "/"), root, MODULES, folder)) return undefined;
      const tree = await cached(this.trees, real, () => Tree.open(directorySource(real)));
      return { tree, directory, name: packageName(address), version: version?.text ?? call.source.revision ?? "HEAD" };
    } catch {
      return undefined;
    }
  }
}
