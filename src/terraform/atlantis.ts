import { parseDocument } from "yaml";
import { joinPaths } from "../common/paths.js";
import type { Engine } from "../common/result.js";

interface AtlantisFile {
  projects?: ({ dir?: unknown; terraform_distribution?: unknown } | null)[];
}

/** The engine of each project that names one, by directory. A file that Atlantis could not read names none. */
export function distributionsIn(text: string): Map<string, Engine> {
  try {
    const { projects = [] } = parseDocument(text, { merge: true, uniqueKeys: false }).toJS({
      maxAliasCount: 10_000,
    }) as AtlantisFile;
    return new Map(
      projects.flatMap((project) => {
        const { dir, terraform_distribution: engine } = project ?? {};
        return typeof dir === "string" && (engine === "terraform" || engine === "opentofu")
          ? [[joinPaths(dir), engine]]
          : [];
      }),
    );
  } catch {
    return new Map();
  }
}
