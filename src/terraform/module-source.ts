import { cached } from "../common/collections.js";
import { shorten } from "../common/wording.js";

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
}

const REGISTRY = /^(?:(?!github\.com\/|bitbucket\.org\/)[^\s/@]+\.[^\s/@]+\/)?[\w-]+\/[\w-]+\/[a-z\d]+(?:\/\/.*)?$/i;
const REPOSITORY = /^(git::|hg::|github\.com\/|bitbucket\.org\/|[\w.-]+@[\w.-]+:)/;
const ARCHIVE = /^([a-z\d]+::|[a-z\d]+:\/\/|\/|[a-z]:[\\/]|[^/]+\.[^/]+\/)/i;

const parsed = new Map<string, ModuleSource>();

export function parseModuleSource(text: string): ModuleSource {
  return cached(parsed, text, () => classify(text));
}

function classify(text: string): ModuleSource {
  if (/^\.\.?([\\/]|$)/.test(text)) return { kind: "local", path: text.replaceAll("\\", "/") };
  const [address = "", query] = text.split("?");
  const id = shorten(address.replace(/:\/\/[^/]*@/, "://"), 300);
  const option = (name: string): string | undefined => new URLSearchParams(query).get(name) || undefined;
  if (text.startsWith("tfr://")) return { kind: "registry", id, revision: option("version") };
  if (text.startsWith("oci://")) return { kind: "oci", id, revision: option("digest") ?? option("tag") };
  if (REPOSITORY.test(text)) return { kind: "repository", id, revision: option("ref") ?? option("rev") };
  if (REGISTRY.test(text)) return { kind: "registry", id };
  return ARCHIVE.test(text) ? { kind: "archive", id } : { kind: "invalid" };
}

/** Only the remote knows whether a ref is a tag. One with a digit is taken for a tag or commit, unless named like a branch. */
export function looksFixed(revision: string): boolean {
  if (revision.replace(/^refs\//, "").startsWith("tags/") || /^[\da-f]{7,}$/.test(revision)) return true;
  return (
    /\d/.test(revision) && !/^(refs\/heads|feature|feat|fix|bugfix|hotfix|dependabot|renovate)\/|\.x$/.test(revision)
  );
}
