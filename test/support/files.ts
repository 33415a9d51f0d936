import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";

/** `null` deletes the file. */
type Content = string | Buffer | { symlink: string } | { base64: string } | { parts: [string, number][] } | null;

export function writeFiles(directory: string, files: Record<string, Content>) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(directory, name);
    rmSync(file, { force: true, recursive: true });
    if (content === null) continue;
    mkdirSync(path.dirname(file), { recursive: true });
    if (typeof content === "string" || Buffer.isBuffer(content)) writeFileSync(file, content);
    else if ("symlink" in content) symlinkSync(content.symlink, file);
    else if ("base64" in content) writeFileSync(file, Buffer.from(content.base64, "base64"));
    else writeFileSync(file, content.parts.map(([text, times]) => text.repeat(times)).join(""));
  }
}
