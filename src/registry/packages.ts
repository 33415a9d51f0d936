// Provider packages. They go to disk as they come, and are opened only once their checksum holds.
import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { rm } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { withTemporaryDirectory } from "../common/cleanup.js";
import { byText, cached, perObject } from "../common/collections.js";
import { RequestFailure, RETRY_LATER } from "../net/failure.js";
import type { Run } from "../net/run.js";
import { BadPackage, type PackageChecksums, TELL_THE_PUBLISHER } from "./checksums.js";
import { type PackedFile, readZip } from "./zip.js";

/** The AWS provider is the largest, and takes under half of it. */
const MAX_ZIP_BYTES = 2 ** 30;

const GO_NAMES: Record<string, string> = { win32: "windows", sunos: "solaris", x64: "amd64", ia32: "386" };
/** This machine's, as `OS_ARCH`. */
export const PLATFORM = [process.platform, process.arch].map((name) => GO_NAMES[name] ?? name).join("_");

/** Only `zh:` hashes can contradict a package: a lock holds those of every platform, and `h1:` hashes of a few. */
export function fitsLock(shasum: string, hashes: string[]): boolean {
  const zipHashes = hashes.filter((hash) => hash.startsWith("zh:"));
  return zipHashes.length === 0 || zipHashes.some((hash) => hash.toLowerCase() === `zh:${shasum}`);
}

export function checkAgainstLock(shasum: string, hashes: string[]): void {
  if (fitsLock(shasum, hashes)) return;
  throw new BadPackage(
    `The checksum of its ${PLATFORM} package is none of the lock file's \`zh:\` hashes.`,
    "Find out why before you run `init` with this lock file.",
  );
}

const hashesOf = perObject<Run, Map<string, Promise<string>>>(() => new Map());

/** The package's `h1:` hash. It is downloaded at most once a run. Throws a `BadPackage` or a `RequestFailure`. */
export function contentHash(checksums: PackageChecksums, run: Run): Promise<string> {
  const { shasum } = checksums;
  return cached(hashesOf(run), shasum, async () => {
    const known = await run.cache.read<string>("hashes", shasum);
    if (known) return known;
    const lines = new Map<string, string>();
    await withTemporaryDirectory("tflockguard-package-", (directory) =>
      eachFile(checksums, directory, run, async (file) => {
        const hash = createHash("sha256");
        await pipeline(file.read(), hash, { signal: run.deadline });
        lines.set(file.name, `${hash.digest("hex")}  ${file.name}\n`);
      }),
    );
    const listing = [...lines].sort(([a], [b]) => byText(a, b)).map(([, line]) => line);
    const hash = `h1:${createHash("sha256").update(listing.join(""), "latin1").digest("base64")}`;
    await run.cache.write("hashes", shasum, hash);
    return hash;
  });
}

export function checkIsSigned({ isUnsigned }: PackageChecksums): void {
  if (isUnsigned)
    throw new BadPackage("The registry has no key for it, and an unsigned package is never run.", "Review a plan.");
}

/** Puts the binary of a signed package into `directory`, and returns its path. */
export async function unpackBinary(
  checksums: PackageChecksums,
  type: string,
  directory: string,
  run: Run,
): Promise<string> {
  checkIsSigned(checksums);
  // The name is ours, so no entry in the archive chooses where anything is written.
  const binary = path.join(directory, `provider-${checksums.shasum}${process.platform === "win32" ? ".exe" : ""}`);
  // As Terraform finds it: a top-level file named for the type, alone or before an underscore or a dot.
  const prefix = `terraform-provider-${type.toLowerCase()}`;
  let isFound = false;
  await eachFile(checksums, directory, run, async (file) => {
    const name = file.name.toLowerCase();
    if (isFound || !name.startsWith(prefix) || !/^([_.][^/]*)?$/.test(name.slice(prefix.length))) return;
    isFound = true;
    await pipeline(file.read(), createWriteStream(binary, { mode: 0o700 }), { signal: run.deadline });
  });
  if (!isFound) throw new BadPackage(`Its package holds no \`${prefix}\` binary.`, TELL_THE_PUBLISHER);
  return binary;
}

async function eachFile(
  checksums: PackageChecksums,
  directory: string,
  run: Run,
  visit: (file: PackedFile) => Promise<void>,
): Promise<void> {
  const zip = path.join(directory, `${checksums.shasum}.zip`);
  try {
    await download(checksums, zip, run);
    await readZip(zip, visit);
  } catch (error) {
    throw explained(error, run);
  } finally {
    await rm(zip, { force: true, maxRetries: 3 });
  }
}

async function download({ download: request, shasum }: PackageChecksums, file: string, run: Run): Promise<void> {
  const digest = await run.http.download(request, MAX_ZIP_BYTES, async (body) => {
    const hash = createHash("sha256");
    await pipeline(async function* () {
      for await (const chunk of body) {
        hash.update(chunk);
        yield chunk;
      }
    }, createWriteStream(file));
    return hash.digest("hex");
  });
  if (digest !== shasum) throw new BadPackage("The download does not match the registry's checksum.", RETRY_LATER);
}

function explained(error: unknown, run: Run): Error {
  if (error instanceof BadPackage || error instanceof RequestFailure) return error;
  if (run.deadline.aborted) return outOfTime();
  const { syscall, code } = error as NodeJS.ErrnoException;
  return syscall
    ? new BadPackage(`Its package could not be stored (${code}).`, "Set `TMPDIR` to a directory with 4 GB free.")
    : new BadPackage("Its package is not a readable zip file.", TELL_THE_PUBLISHER);
}

export function outOfTime(): RequestFailure {
  return new RequestFailure(
    "timeout",
    "The run reached its deadline.",
    "Run it again, or raise `TFLOCKGUARD_DEADLINE_SECONDS`.",
  );
}
