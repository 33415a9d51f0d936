// What a provider's publisher has signed: the checksums of a release's packages.
import { cached, perObject, unique } from "../common/collections.js";
import { REGISTRIES } from "../common/registries.js";
import { code } from "../common/wording.js";
import { bytesOf, type HttpRequest } from "../net/client.js";
import type { Run } from "../net/run.js";
import { providerName, RegistryClient } from "./client.js";
import { isSignedBy } from "./signature.js";

const MAX_FILE_BYTES = 2 ** 20;
export const TELL_THE_PUBLISHER = "Tell the provider's publisher.";

/** A package that must be neither run nor locked. The message is one sentence. */
export class BadPackage extends Error {
  override name = "BadPackage";

  constructor(
    message: string,
    readonly remedy: string,
  ) {
    super(message);
  }
}

export interface PackageChecksums {
  /** The SHA-256 of this platform's zip, in hex. */
  shasum: string;
  /** The `zh:` hash of every file of the release, sorted. */
  zipHashes: string[];
  /** OpenTofu's registry sent no key, so that only the registry vouches for these. */
  isUnsigned: boolean;
  /** The `h1:` hashes that OpenTofu's registry lists, by platform. No signature covers them. */
  listedHashes: Map<string, string[]>;
  download: HttpRequest;
}

/** All platforms of a release share the same two files. */
const filesOf = perObject<Run, Map<string, Promise<Buffer>>>(() => new Map());

/** `platform` is `OS_ARCH`. It throws a `BadPackage`, or a `RequestFailure` (`not-found` for a platform without a build). */
export async function verifiedChecksums(
  address: string,
  version: string,
  platform: string,
  run: Run,
): Promise<PackageChecksums> {
  const [os = "", arch = ""] = platform.split("_");
  const found = await new RegistryClient(run).packageOf(address, version, os, arch);
  const { filename, shasum, keys } = found;
  const fetch = (file: HttpRequest | undefined, name: string): Promise<Buffer> => {
    if (!file) throw new BadPackage(`The registry names no ${name} for it.`, TELL_THE_PUBLISHER);
    return cached(filesOf(run), file.url.href, () => run.http.download(file, MAX_FILE_BYTES, bytesOf));
  };

  const isUnsigned = keys.length === 0 && providerName(address).host === REGISTRIES.opentofu;
  if (keys.length === 0 && !isUnsigned) {
    throw new BadPackage("The registry names no signing key for it.", TELL_THE_PUBLISHER);
  }
  const document = await fetch(found.shasums, "checksums");
  if (!isUnsigned && !isSignedBy(document, await fetch(found.signature, "signature"), keys)) {
    throw new BadPackage("The signature of its checksums holds for none of the registry's keys.", TELL_THE_PUBLISHER);
  }

  const lines = checksumLines(document);
  if (lines.find(({ file }) => file === filename)?.sum !== shasum) {
    const message = `The registry's checksum of ${code(filename)} is not the one that the release lists.`;
    throw new BadPackage(message, TELL_THE_PUBLISHER);
  }
  const zipHashes = unique(lines.map(({ sum }) => `zh:${sum}`)).sort();
  const listedHashes = new Map<string, string[]>();
  for (const [other, hashes] of found.hashes) {
    const contents = hashes.filter((hash) => /^h1:[A-Za-z0-9+/]{43}=$/.test(hash));
    const agrees = hashes.every((hash) => !hash.startsWith("zh:") || zipHashes.includes(hash));
    if (agrees && contents.length > 0) listedHashes.set(other, contents);
  }
  return { shasum, zipHashes, isUnsigned, listedHashes, download: found.download };
}

function checksumLines(document: Buffer): { sum: string; file: string }[] {
  const lines = document.toString().split("\n");
  return lines
    .filter((line) => line.trim())
    .map((line) => {
      const [, sum, file] = /^\s*([0-9a-f]{64})\s+(\S+)/i.exec(line) ?? [];
      if (sum && file) return { sum: sum.toLowerCase(), file };
      throw new BadPackage("Its list of checksums holds a line that is no checksum.", TELL_THE_PUBLISHER);
    });
}
