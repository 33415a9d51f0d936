// Terragrunt's path functions and readers. They deal in absolute paths, so the repository is given a made-up place.
import { posix } from "node:path";
import { ancestry, childOf, joinPaths, parentOf } from "../../common/paths.js";
import type { Position } from "../../hcl/source.js";
import { asText, known, unknown, type Value } from "../../hcl/value.js";

const TOP = "/tflockguard-repository";
const OWN =
  /^(get_(repo_root|(original_|parent_)?terragrunt_dir|path_(to|from)_repo_root)|path_relative_(to|from)_include|find_in_parent_folders|read_(terragrunt_config|tfvars_file)|sops_decrypt_file|mark_as_read|abspath|basename)$/;

export interface UnitPlace {
  /** The directory of the unit being read. */
  unit: string;
  /** The directory of the file that the functions run for: the unit's, or one that `read_terragrunt_config` reads. */
  current: string;
  /** The directory of the included file, by the include's name where there are several. */
  included(name?: string): string | undefined;
  exists(path: string): boolean;
  /** Undefined where there is no such file. */
  readConfig(path: string, at: Position): Value | undefined;
}

/** A path from Terragrunt as a repository path. It starts with ".." if it leaves the repository. */
export function toRepositoryPath(path: string, from: string): string {
  const forward = path.replaceAll("\\", "/");
  return forward.startsWith("/") ? posix.relative(TOP, forward) || "." : joinPaths(from, forward);
}

const absolute = (path: string): string => joinPaths(TOP, path);
const relative = (from: string, to: string): string => posix.relative(absolute(from), absolute(to)) || ".";

/** Undefined for a function that is not Terragrunt's own. */
export function callTerragrunt(name: string, args: Value[], at: Position, place: UnitPlace): Value | undefined {
  if (!OWN.test(name)) return undefined;
  const text = asText(args[0]);
  if (args.length && text === undefined) return unknown(at);
  const path = toRepositoryPath(text ?? ".", place.current);
  if (name.startsWith("read_tfvars") || name.startsWith("sops") || name === "mark_as_read") {
    // Their values stay unknown, but a change to the file affects the unit.
    place.exists(path);
    return name === "mark_as_read" ? args[0] : unknown(at);
  }
  const found = name === "read_terragrunt_config" ? place.readConfig(path, at) : pathOf(name, text, place);
  return (typeof found === "string" ? known(found, at) : found) ?? args[1] ?? unknown(at);
}

function pathOf(name: string, text: string | undefined, place: UnitPlace): string | undefined {
  const withIncluded = (use: (directory: string) => string): string | undefined => {
    const directory = place.included(text);
    return directory === undefined ? undefined : use(directory);
  };
  switch (name) {
    case "get_repo_root":
      return TOP;
    case "get_terragrunt_dir":
      return absolute(place.current);
    case "get_original_terragrunt_dir":
      return absolute(place.unit);
    case "get_path_to_repo_root":
      return relative(place.current, ".");
    case "get_path_from_repo_root":
      return place.current;
    case "get_parent_terragrunt_dir":
      return withIncluded(absolute);
    case "path_relative_to_include":
      return withIncluded((directory) => relative(directory, place.current));
    case "path_relative_from_include":
      return withIncluded((directory) => relative(place.current, directory));
    case "find_in_parent_folders":
      return findInParents(text ?? "terragrunt.hcl", place);
    case "basename":
      // The name of the directory that holds the repository is not known.
      return text === TOP ? undefined : posix.basename(text ?? "");
    default:
      return absolute(toRepositoryPath(text ?? ".", place.current));
  }
}

function findInParents(name: string, place: UnitPlace): string | undefined {
  const candidates =
    place.current === "." ? [] : ancestry(parentOf(place.current)).map((directory) => childOf(directory, name));
  const found = candidates.find((path) => place.exists(path));
  return found === undefined ? undefined : absolute(found);
}
