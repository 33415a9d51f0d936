import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

/** A file of this package, whether the code runs from `src/` or from a bundle in `dist/`. */
export function packageFile(...segments: string[]): string {
  let directory = path.dirname(fileURLToPath(import.meta.url));
  while (!existsSync(path.join(directory, "package.json"))) {
    const parent = path.dirname(directory);
    if (parent === directory) throw new Error("tflockguard's package.json is missing. Install it again.");
    directory = parent;
  }
  return path.join(directory, ...segments);
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(packageFile("package.json"), "utf8")) as { version: string }).version;
}
