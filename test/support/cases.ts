// Reads fixtures/cases. fixtures/README.md describes the format.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { parseAllDocuments } from "yaml";
import { packageFile } from "../../src/common/package.js";

export function readCases() {
  const directory = packageFile("fixtures/cases");
  const files = readdirSync(directory, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".yml"));
  return files.sort().flatMap((file) =>
    parseAllDocuments(readFileSync(path.join(directory, file), "utf8")).map((document, index, all) => {
      if (document.errors.length) throw new Error(`${file}: ${document.errors[0]?.message}`);
      const fixture = document.toJS();
      const name = file.replace(/\.yml$/, "") + (all.length > 1 ? ` (${index + 1})` : "");
      return { ...fixture, name, args: fixture.args?.split(" ") ?? [] };
    }),
  );
}
