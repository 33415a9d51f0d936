// Terragrunt's path functions. They deal in absolute paths, so the repository is given a made-up place.
import { posix } from "node:path";
import { ancestry, childOf, joinPaths, parentOf } from "../../common/paths.js";
import { asText, type Value } from "../../hcl/evaluate.js";
import { callFunction } from "../scope.js";

const TOP = "/tflockguard-repository";

export interface Place {
  /** The directory of the unit being read. */
  unit: string;
  /** The directory of the file that the functions run for: the unit's, or one that `read_terragrunt_config` reads. */
  current: string;
  /** The directory of the included file, by the include's name where there are several. */
  included(name?: string): string | undefined;
  exists(path: string): boolean;
  readConfig(path: string): Value;
  readText(path: string): string | undefined;
}

/** A path from Terragrunt as a repository path. It starts with ".." if it leaves the repository. */
export function toRepositoryPath(path: string, from: string): string {
  const forward = path.replaceAll("\\", "/");
  return forward.startsWith("/") ? posix.relative(TOP, forward) || "." : joinPaths(from, forward);
}

const absolute = (path: string): string => joinPaths(TOP, path);
const relative = (from: string, to: string): string => posix.relative(absolute(from), absolute(to)) || ".";

export function callTerragrunt(name: string, args: Value[], place: Place): Value {
  const text = asText(args[0]);
  if (args.length && text === undefined) return undefined;
  const withIncluded = (use: (directory: string) => string): Value => {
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
      return findInParents(text ?? "terragrunt.hcl", place) ?? args[1];
  }
  if (text === undefined) return undefined;
  switch (name) {
    case "dirname":
      return posix.dirname(text);
    case "basename":
      // The name of the directory that holds the repository is not known.
      return text === TOP ? undefined : posix.basename(text);
    case "abspath":
      return absolute(toRepositoryPath(text, place.current));
    case "read_terragrunt_config":
      return place.readConfig(toRepositoryPath(text, place.current)) ?? args[1];
    case "file":
      return place.readText(toRepositoryPath(text, place.current));
    default:
      return callFunction(name, args);
  }
}

function findInParents(name: string, place: Place): string | undefined {
  const candidates =
    place.current === "." ? [] : ancestry(parentOf(place.current)).map((directory) => childOf(directory, name));
  const found = candidates.find((path) => place.exists(path));
  return found === undefined ? undefined : absolute(found);
}
