import path from "node:path";
import ts from "typescript";
import { readFileSync } from "node:fs";

/** The declaration files that the entry point's own declarations reach, and no others. */
export function declarations(entry: string, outDirectory: string): Map<string, Uint8Array> {
  const files = new Map<string, Uint8Array>();
  const sources = new Set([entry]);
  for (const source of sources) {
    const { outputText, diagnostics } = ts.transpileDeclaration(readFileSync(source, "utf8"), {
      fileName: source,
      reportDiagnostics: true,
    });
    const [fault] = diagnostics ?? [];
    if (fault) throw new Error(`${source}: ${ts.flattenDiagnosticMessageText(fault.messageText, "\n")}`);
    const name = path.relative(path.dirname(entry), source).replace(/\.ts$/, ".d.ts");
    files.set(path.join(outDirectory, name), Buffer.from(outputText));
    for (const { fileName } of ts.preProcessFile(outputText).importedFiles) {
      if (!fileName.startsWith(".")) throw new Error(`${source} exposes ${fileName}, which users do not install`);
      sources.add(path.join(path.dirname(source), fileName.replace(/\.js$/, ".ts")));
    }
  }
  return files;
}
