// Fetches a provider's build through the registry protocol, and unpacks it only once its checksum holds.
import { createHash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import path from "node:path";
import { unzipSync } from "fflate";
import { bytesOf } from "../net/client.js";
import { RETRY_LATER } from "../net/failure.js";
import { providerName, RegistryClient } from "./client.js";
import type { Run } from "../net/run.js";

// The AWS provider is the largest, and takes up to half of each.
const MAX_ZIP_BYTES = 2 ** 30;
const MAX_BINARY_BYTES = 2 ** 31 - 1;

const GO_NAMES: Record<string, string> = { win32: "windows", sunos: "solaris", x64: "amd64", ia32: "386" };
const OS = GO_NAMES[process.platform] ?? process.platform;
const ARCH = GO_NAMES[process.arch] ?? process.arch;
export const PLATFORM = `${OS}_${ARCH}`;

/** A package that must not be run. The message is one sentence. */
export class BadPackage extends Error {
  override name = "BadPackage";

  constructor(
    message: string,
    readonly remedy: string,
  ) {
    super(message);
  }
}

export interface Release {
  version: string;
  /** From the lock file. May be empty. */
  hashes: string[];
}

export interface Build {
  binary: string;
  /** The zip's SHA-256 in hex. */
  shasum: string;
}

/** Only `zh:` hashes can contradict a package: a lock holds those of every platform, and `h1:` hashes of a few. */
export function checkAgainstLock(shasum: string, hashes: string[]): void {
  const zipHashes = hashes.filter((hash) => hash.startsWith("zh:"));
  if (zipHashes.length === 0 || zipHashes.some((hash) => hash.toLowerCase() === `zh:${shasum}`)) return;
  throw new BadPackage(
    `The checksum of its ${PLATFORM} package is none of the lock file's \`zh:\` hashes.`,
    "Find out why before you run `init` with this lock file.",
  );
}

export async function downloadBuild(
  address: string,
  { version, hashes }: Release,
  directory: string,
  run: Run,
): Promise<Build> {
  const { shasum, download } = await new RegistryClient(run).packageOf(address, version, OS, ARCH);
  checkAgainstLock(shasum, hashes);
  const zip = await run.http.download(download, MAX_ZIP_BYTES, bytesOf);
  if (createHash("sha256").update(zip).digest("hex") !== shasum) {
    throw new BadPackage("The download does not match the registry's checksum.", RETRY_LATER);
  }
  // The name is ours, so no entry in the archive chooses where anything is written.
  const binary = path.join(directory, `provider-${shasum.slice(0, 16)}${OS === "windows" ? ".exe" : ""}`);
  await writeFile(binary, extractBinary(zip, providerName(address).type), { mode: 0o700 });
  return { binary, shasum };
}

/** As Terraform finds it: a top-level file named for the type, alone or before an underscore or a dot. */
function extractBinary(zip: Uint8Array, type: string): Uint8Array {
  const prefix = `terraform-provider-${type.toLowerCase()}`;
  const remedy = "Tell the provider's makers.";
  let found = false;
  let files: Record<string, Uint8Array>;
  try {
    files = unzipSync(zip, {
      filter: ({ name, originalSize }) => {
        const isBinary = name.toLowerCase().startsWith(prefix) && /^([_.][^/]*)?$/.test(name.slice(prefix.length));
        if (found || !isBinary || originalSize > MAX_BINARY_BYTES) return false;
        return (found = true);
      },
    });
  } catch {
    throw new BadPackage("Its package is not a readable zip file.", remedy);
  }
  const [binary] = Object.values(files);
  if (!binary) throw new BadPackage(`Its package holds no \`${prefix}\` binary under 2 GB.`, remedy);
  return binary;
}
