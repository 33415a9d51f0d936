import { perText } from "../common/collections.js";
import { shorten } from "../common/wording.js";
import { compareVersions, parseVersion, type Version } from "./version.js";

export type ModuleSource =
  | { kind: "local"; path: string }
  | RemoteSource
  /** `init` cannot tell what kind of address it is. */
  | { kind: "invalid" };

export interface RemoteSource {
  /** `repository` is git or Mercurial, and `archive` is a fixed object at a URL. */
  kind: "registry" | "repository" | "oci" | "archive";
  /** The address without its revision or credentials, so the same across an upgrade and safe to print. */
  id: string;
  /** The ref, tag or digest, or the version of a Terragrunt `tfr://` address. */
  revision?: string;
  /** As it is written. It may hold credentials, so it is never printed. */
  text: string;
}

const REGISTRY = /^(?:(?!github\.com\/|bitbucket\.org\/)[^\s/@]+\.[^\s/@]+\/)?[\w-]+\/[\w-]+\/[a-z\d]+(?:\/\/.*)?$/i;
const REPOSITORY = /^(git::|hg::|github\.com\/|bitbucket\.org\/|[\w.-]+@[\w.-]+:)/;
const ARCHIVE = /^([a-z\d]+::|[a-z\d]+:\/\/|\/|[a-z]:[\\/]|[^/]+\.[^/]+\/)/i;

export const parseModuleSource = perText(classify);

function classify(text: string): ModuleSource {
  if (/^\.\.?([\\/]|$)/.test(text)) return { kind: "local", path: text.replaceAll("\\", "/") };
  const [address = "", query] = text.split("?");
  const id = shorten(address.replace(/:\/\/[^/]*@/, "://"), 300);
  const option = (name: string): string | undefined => new URLSearchParams(query).get(name) || undefined;
  if (text.startsWith("tfr://")) return { kind: "registry", id, text, revision: option("version") };
  if (text.startsWith("oci://")) return { kind: "oci", id, text, revision: option("digest") ?? option("tag") };
  if (REPOSITORY.test(text)) return { kind: "repository", id, text, revision: option("ref") ?? option("rev") };
  if (REGISTRY.test(text)) return { kind: "registry", id, text };
  return ARCHIVE.test(text) ? { kind: "archive", id, text } : { kind: "invalid" };
}

/** Terragrunt clones these hosts with git, where Terraform would download a page. */
export function asTerragruntReads(text: string): string {
  const isCloned = /^(https:\/\/(github|gitlab)\.com|gitlab\.com)\//i.test(text);
  const isDownload = /\.(zip|tgz|tar\.\w+)($|\?|\/\/)|[?&]archive=/.test(text);
  return isCloned && !isDownload ? `git::${text}` : text;
}

export function isCommitId(revision: string): boolean {
  return /^[\da-f]{7,64}$/.test(revision);
}

/** Only the remote knows whether a ref is a tag. Without it, a version, a commit id or a timestamp is taken for fixed. */
export function looksFixed(revision: string): boolean {
  if (/^(refs\/)?tags\//.test(revision) || isCommitId(revision)) return true;
  if (/^(refs\/heads|feature|feat|fix|bugfix|hotfix|dependabot|renovate)\/|\.x$/.test(revision)) return false;
  return /\d\.\d|(^|[^a-z\d])v\d|\d{4}[-_]?\d\d[-_]?\d\d/i.test(revision);
}

const VERSION_IN_REF = /(?<![a-z\d.])(?:v?\d+(?:\.\d+){1,2}|v\d+)(?:-(?:alpha|beta|rc|pre|dev)[\w.]*)?(?!\.?\d)/gi;

/** The last version in a ref's name, as in `vpc-v1.2.0` or `v2.1.0-vpc`. */
export function versionInRef(ref: string): Version | undefined {
  return parseVersion(ref.match(VERSION_IN_REF)?.at(-1)?.toLowerCase() ?? "");
}

/** What the tags of one module share: all but the version. Dates, such as `2024.01.05`, are a series of their own. */
export function tagFamily(ref: string): string {
  const name = ref.replace(/^(refs\/)?tags\//, "");
  const last = [...name.matchAll(VERSION_IN_REF)].at(-1);
  if (!last) return name;
  return name.slice(0, last.index) + (/^v?\d{4}/.test(last[0]) ? "*" : "") + name.slice(last.index + last[0].length);
}

/** The stable releases after a version, ascending. In a repository of many modules, only tags named like `like` count. */
export function laterReleases(names: string[], current: Version, like: string): { name: string; version: Version }[] {
  const wanted = isCommitId(like) ? "" : tagFamily(like);
  return names
    .flatMap((name) => {
      const version = tagFamily(name) === wanted ? versionInRef(name) : undefined;
      return version && !version.prerelease && compareVersions(version, current) > 0 ? { name, version } : [];
    })
    .sort((a, b) => compareVersions(a.version, b.version) || a.name.length - b.name.length);
}
