import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";

const NAME = "dummy";
const CONTENT = "not a real provider\n";
const sha256 = (text: string, encoding: "hex" | "base64"): string => createHash("sha256").update(text).digest(encoding);

/** The `h1:` hash of every package in the mirror: a hash of the list of its files' hashes. */
export function dummyHash(address: string): string {
  return `h1:${sha256(`${sha256(CONTENT, "hex")}  ${fileName(address)}\n`, "base64")}`;
}

/** A filesystem mirror in which each address has each version. `init` installs these and never runs them. */
export function writeMirror(directory: string, addresses: string[], versions: string[]): void {
  const platform = `${process.platform}_${process.arch === "x64" ? "amd64" : process.arch}`;
  mkdirSync(directory, { recursive: true });
  for (const address of addresses) {
    for (const version of versions) {
      const place = path.join(directory, address, version, platform);
      mkdirSync(place, { recursive: true });
      writeFileSync(path.join(place, fileName(address)), CONTENT, { mode: 0o755 });
    }
  }
}

function fileName(address: string): string {
  return `terraform-provider-${path.posix.basename(address)}_${NAME}`;
}
