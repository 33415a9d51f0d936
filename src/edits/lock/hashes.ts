// The hashes of a lock entry, from what the provider's publisher has signed.
import pLimit from "p-limit";
import { cached, unique } from "../../common/collections.js";
import { COMMON_PLATFORMS } from "../../common/relock.js";
import { code, count } from "../../common/wording.js";
import { RequestFailure, unlessMissing } from "../../net/failure.js";
import type { Run } from "../../net/run.js";
import { BadPackage, type PackageChecksums, verifiedChecksums } from "../../registry/checksums.js";
import { RegistryClient } from "../../registry/client.js";
import { contentHash, PLATFORM } from "../../registry/packages.js";
import { countHashes, type LockEntry } from "../../terraform/lock.js";
import { isStack } from "../../terraform/module.js";
import { shortName } from "../../terraform/provider-address.js";
import type { Root } from "../../terraform/repository.js";
import { Declined } from "../plan.js";

/** Each takes up to 1 GB of temporary space, and a processor while it is unpacked. */
const PARALLEL_PACKAGES = 4;

export interface Hashes {
  hashes: string[];
  cautions: string[];
}

interface Build extends PackageChecksums {
  contentHashes: string[];
}

/** One for all the roots of a command, so that each package is verified and downloaded once. */
export class HashSource {
  private readonly checksums = new Map<string, Promise<PackageChecksums | undefined>>();
  private readonly contents = new Map<string, Promise<string>>();
  private readonly limit = pLimit(PARALLEL_PACKAGES);

  /** `chosen` are the platforms of the flags, else of the policy. */
  constructor(
    private readonly run: Run,
    private readonly chosen: string[],
  ) {}

  /** `old` is the root's entry for that provider. Its hashes stay if its version does. Throws `Declined`. */
  async hashesFor(root: Root, address: string, version: string, old?: LockEntry): Promise<Hashes> {
    const name = `${code(shortName(address))} ${version}`;
    const kept = old?.address === address && old.version.text === version ? old.hashes : [];
    try {
      const builds = await this.buildsFor(address, version, this.platformsOf(root), name);
      const signed = builds.flatMap(({ zipHashes }) => zipHashes);
      const contents = unique(builds.flatMap(({ contentHashes }) => contentHashes));
      if (!(await this.vouchesFor(kept, builds, address, version))) {
        throw new Declined(
          `The lock's hashes for ${name} are not those of the registry's packages, as when a version is edited by hand or a package was replaced. Find out which. Then delete ${code("hashes")} from that entry, and run this again.`,
        );
      }
      const foreign = kept.filter((hash) => hash.startsWith("zh:") && !signed.includes(hash));
      const had = old && !kept.length && !this.chosen.length ? countHashes(old, "h1") : 0;
      const cautions = [
        builds.some(({ isUnsigned }) => isUnsigned) &&
          `The registry has no signing key for ${name}, so its checksums were taken unsigned, as OpenTofu takes them.`,
        foreign.length > 0 &&
          `The entry of ${name} keeps ${count(foreign.length, "hash", "hashes")} that this release does not list. To be rid of them, delete its ${code("hashes")} and run ${code("tflockguard lock")}.`,
        had > contents.length &&
          `${code(shortName(address))} was locked for ${had} platforms, and is now for ${contents.length}. Add the others with ${code("tflockguard lock")} and ${code("--platform")}, or list them under ${code("platforms")}.`,
      ];
      return { hashes: [...kept, ...contents, ...signed], cautions: cautions.filter((text) => text !== false) };
    } catch (error) {
      if (!(error instanceof BadPackage || error instanceof RequestFailure)) throw error;
      throw new Declined(`${name} could not be verified. ${error.message} ${error.remedy}`);
    }
  }

  private platformsOf({ module }: Root): string[] {
    // HCP Terraform runs a Stack on Linux, so `stacks providers-lock` always adds that.
    return unique(this.chosen.length ? this.chosen : [PLATFORM, ...(isStack(module) ? ["linux_amd64"] : [])]);
  }

  /** All checksums come first, so that a missing platform costs no download. */
  private async buildsFor(address: string, version: string, platforms: string[], name: string): Promise<Build[]> {
    const found = await Promise.all(
      platforms.map(async (platform) => {
        const checksums = await this.checksumsOf(address, version, platform);
        if (checksums) return { platform, checksums };
        throw new Declined(
          `The registry has no package of ${name} for ${code(platform)}. Choose other platforms with ${code("--platform")}, or another version.`,
        );
      }),
    );
    return Promise.all(
      found.map(async ({ platform, checksums }) => ({
        ...checksums,
        contentHashes: await this.contentHashesOf(checksums, address, version, platform),
      })),
    );
  }

  /** Whether the hashes that an entry has are of this release at all. `providers lock` does not ask. */
  private async vouchesFor(kept: string[], builds: Build[], address: string, version: string): Promise<boolean> {
    const known = kept.filter((hash) => /^(zh|h1):/.test(hash));
    const isOwn = ({ shasum, contentHashes }: Build): boolean =>
      [`zh:${shasum}`, ...contentHashes].some((hash) => known.includes(hash));
    if (!known.length || builds.some(isOwn)) return true;
    const zipHashes = known.filter((hash) => hash.startsWith("zh:"));
    const listed = zipHashes.filter((hash) => builds.some((build) => build.zipHashes.includes(hash)));
    // Most releases of a provider share one checksum, that of their manifest.
    if (zipHashes.length) return listed.length >= Math.min(2, zipHashes.length);
    // A lock from a mirror or a plugin cache has only the `h1:` of some platform, and does not say of which.
    for (const platform of COMMON_PLATFORMS) {
      const checksums = await this.checksumsOf(address, version, platform);
      const hashes = checksums ? await this.contentHashesOf(checksums, address, version, platform) : [];
      if (hashes.some((hash) => known.includes(hash))) return true;
    }
    return false;
  }

  /** Undefined where the release has no package for that platform. */
  private checksumsOf(address: string, version: string, platform: string): Promise<PackageChecksums | undefined> {
    return cached(this.checksums, `${address} ${version} ${platform}`, async () => {
      const [os = "", arch = ""] = platform.split("_");
      const exists = await unlessMissing(new RegistryClient(this.run).packageOf(address, version, os, arch));
      return exists && verifiedChecksums(address, version, platform, this.run);
    });
  }

  private async contentHashesOf(
    checksums: PackageChecksums,
    address: string,
    version: string,
    platform: string,
  ): Promise<string[]> {
    const compute = (): Promise<string> => {
      this.run.progress(`Hashing ${shortName(address)} ${version} for ${platform}`);
      return contentHash(checksums, this.run);
    };
    return (
      checksums.listedHashes.get(platform) ?? [await cached(this.contents, checksums.shasum, () => this.limit(compute))]
    );
  }
}
