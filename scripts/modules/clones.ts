// Clones of public modules, and the releases in them.
import path from "node:path";
import { compareVersions, parseVersion, type Version } from "../../src/terraform/version.js";
import { git } from "../../src/tree/git.js";

export interface ModuleRelease {
  tag: string;
  commit: string;
  version: Version;
}

export interface Clone {
  directory: string;
  /** `NAMESPACE/NAME/SYSTEM`. */
  address: string;
  /** The stable ones, ascending. */
  releases: ModuleRelease[];
}

/** The directory must bear the repository's name, `terraform-SYSTEM-NAME`, perhaps after `OWNER+`. */
export async function openClone(directory: string): Promise<Clone> {
  const [, owner = "acme", system, name] =
    /^(?:(.+)\+)?terraform-([a-z\d]+)-(.+)$/.exec(path.basename(path.resolve(directory))) ?? [];
  if (!name) throw new Error(`${directory} is not named like a module's repository: [OWNER+]terraform-SYSTEM-NAME.`);
  const format = "--format=%(refname:strip=2) %(objectname) %(*objectname)";
  const lines = String(await git(directory, ["for-each-ref", format, "refs/tags"]));
  const releases = new Map<string, ModuleRelease>();
  for (const [, tag = "", commit = ""] of lines.matchAll(/^(v?\d+\.\d+\.\d+) (?:\w+ )?(\w+) ?$/gm)) {
    const version = parseVersion(tag);
    if (version) releases.set(version.text, { tag, commit, version });
  }
  return {
    directory: path.resolve(directory),
    address: `${owner}/${name}/${system}`,
    releases: [...releases.values()].sort((a, b) => compareVersions(a.version, b.version)),
  };
}
