// The two heavy libraries that some functions need. Evaluation cannot wait, so they are loaded before it.
import type { RE2JS } from "re2js";
import type * as Yaml from "./yaml-library.js";

export const libraries: { yaml?: typeof Yaml; regex?: typeof RE2JS } = {};

/** Until this is done, `yamldecode` is unknown. */
async function loadYaml(): Promise<void> {
  libraries.yaml ??= await import("./yaml-library.js");
}

/**
 * Loads what the functions named in `text` need, or without it everything. Until then `yamldecode`, `regex`,
 * `regexall` and `replace` with a `/pattern/` are unknown.
 */
export async function loadLibraries(text?: string): Promise<void> {
  if (text?.includes("yamldecode") ?? true) await loadYaml();
  if (text === undefined || /\b(regex|regexall|replace)\(/.test(text))
    libraries.regex ??= (await import("re2js")).RE2JS;
}
