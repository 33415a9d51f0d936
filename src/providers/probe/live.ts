// Facts about an upgrade from the provider's own binaries. This runs downloaded code, so ask `mayProbe` first.
import semver from "semver";
import { withTemporaryDirectory } from "../../common/cleanup.js";
import { unique } from "../../common/collections.js";
import { messageOf, UserError } from "../../common/errors.js";
import type { Gap } from "../../common/result.js";
import { code, count, shorten } from "../../common/wording.js";
import type { Environment } from "../../net/environment.js";
import { RequestFailure } from "../../net/failure.js";
import type { Run } from "../../net/run.js";
import { BadPackage, type PackageChecksums, verifiedChecksums } from "../../registry/checksums.js";
import { providerName } from "../../registry/client.js";
import {
  checkAgainstLock,
  checkIsSigned,
  fitsLock,
  outOfTime,
  PLATFORM,
  unpackBinary,
} from "../../registry/packages.js";
import type { GivenBlock, ProviderFacts, NewRejection, TypeKey } from "../facts/types.js";
import { newRejections } from "./complaints.js";
import { FactsCache } from "./facts-cache.js";
import { type AskedBlock, askedBlock, Inquiry } from "./inquiry.js";

/** Starting the AWS provider takes up to 35 s of processor time. */
const DEFAULT_TIMEOUT_SECONDS = 120;
const MAX_TIMEOUT_SECONDS = 3600;
/** With the code that it maps, and this process, the whole stays under a gigabyte. */
const PROVIDER_HEAP_MIB = 450;

export interface LiveRelease {
  version: string;
  /** From the lock file. May be empty. */
  hashes: string[];
}

export interface LiveRequest {
  /** `host/namespace/type` */
  address: string;
  from: LiveRelease;
  to: LiveRelease;
  /** The facts answer for these types, and for all at a version that `bundle` holds. */
  types: TypeKey[];
  /** Called once at most, and not at all where nothing can answer: working out the values takes time. */
  blocks?: () => GivenBlock[];
  /** A version that it holds is only validated. Its defaults are the former ones of those that it does not hold. */
  bundle?: ProviderFacts;
}

export interface LiveResult {
  /** At the two versions. */
  facts: ProviderFacts;
  /** For each of `blocks`. `undefined`: a binary crashed or hung on it, so it was not compared. */
  rejections: (NewRejection[] | undefined)[];
}

const SIDES = ["from", "to"] as const;
type Side = (typeof SIDES)[number];
type BySide<T> = Record<Side, T>;

export async function probeLive(request: LiveRequest, run: Run): Promise<LiveResult | { gap: Gap }> {
  const probe = new LiveProbe(request, run);
  try {
    return (await probe.fromCache()) ?? (await probe.fromBinaries());
  } catch (error) {
    if (error instanceof UserError) throw error;
    return { gap: gapOf(run.deadline.aborted ? outOfTime() : error, probe.subject) };
  }
}

function gapOf(error: unknown, subject: string): Gap {
  const isExplained = error instanceof RequestFailure || error instanceof BadPackage;
  const reason = isExplained
    ? `. ${error.message} ${error.remedy}`
    : `: ${shorten(messageOf(error), 200)}. Review a plan.`;
  const message = `${subject} was not probed${reason}`;
  if (!(error instanceof RequestFailure) || error.kind === "not-found") return { code: "no-provider-facts", message };
  return { code: error.kind === "offline" ? "offline" : "request-failed", message };
}

class LiveProbe {
  private readonly cache: FactsCache;
  private readonly types: TypeKey[];
  private asked?: BySide<AskedBlock>[];
  /** The one in hand. */
  private side: Side = "from";

  constructor(
    private readonly request: LiveRequest,
    private readonly run: Run,
  ) {
    this.cache = new FactsCache(run.cache);
    this.types = unique(request.types);
  }

  private get blocks(): BySide<AskedBlock>[] {
    return (this.asked ??= (this.request.blocks?.() ?? []).map(({ key, before, after }) => {
      const to = askedBlock(key, after);
      return { from: before ? askedBlock(key, before) : to, to };
    }));
  }

  get subject(): string {
    return `${code(this.request.address)} ${code(this.request[this.side].version)}`;
  }

  async fromCache(): Promise<LiveResult | undefined> {
    const shasums = { from: "", to: "" };
    for (this.side of SIDES) {
      const { version, hashes } = this.request[this.side];
      const shasum = await this.cache.shasum(this.request.address, version);
      if (shasum && this.run.options.offline) checkAgainstLock(shasum, hashes);
      // The release may have been published again, so the registry has the last word.
      if (!shasum || !fitsLock(shasum, hashes)) return undefined;
      shasums[this.side] = shasum;
    }
    const inquiries = this.inquiries(shasums);
    for (this.side of SIDES) if ((await inquiries[this.side].recallTypes(this.types)).length > 0) return undefined;
    for (this.side of SIDES.toReversed()) if ((await this.openBlocks(inquiries)).length > 0) return undefined;
    return this.result(inquiries);
  }

  async fromBinaries(): Promise<LiveResult> {
    if (this.run.options.offline) throw new RequestFailure("offline", "This run is offline.", "Run it online.");
    const { openSession } = await import("./session.js");
    const timeoutMs = probeTimeoutMs(this.run.env);
    const limits = { startMs: timeoutMs, planMs: timeoutMs, memoryMiB: PROVIDER_HEAP_MIB, deadline: this.run.deadline };
    const { type } = providerName(this.request.address);
    const packages = { from: await this.verify("from"), to: await this.verify("to") };
    const inquiries = this.inquiries({ from: packages.from.shasum, to: packages.to.shasum });

    await withTemporaryDirectory("tflockguard-builds-", async (directory) => {
      const binaries = new Map<string, string>();
      const fetch = async (): Promise<string> => {
        const checksums = packages[this.side];
        if (!binaries.has(checksums.shasum)) this.report("Downloading");
        const binary = binaries.get(checksums.shasum) ?? (await unpackBinary(checksums, type, directory, this.run));
        binaries.set(checksums.shasum, binary);
        return binary;
      };
      // Nothing runs until each package that is sure to be needed has passed its checks.
      for (this.side of SIDES) if (await this.hasQuestions(inquiries)) await fetch();

      // The old release runs first if its defaults are needed, and otherwise only if the new one rejects something.
      for (this.side of [...SIDES, "from" as const]) {
        if (!(await this.hasQuestions(inquiries))) continue;
        const inquiry = inquiries[this.side];
        const types = await inquiry.recallTypes(this.types);
        const all = this.blocks.map((block) => block[this.side]);
        const blocks = types.length > 0 ? await inquiry.recallBlocks(all) : await this.openBlocks(inquiries);
        const binary = await fetch();
        this.report(`Probing ${count(types.length, "type")} and ${count(blocks.length, "block")} with`);
        const session = await openSession(binary, type, limits);
        try {
          // Before any plan, so that the user's values meet a provider that is not configured.
          await inquiry.validate(session, blocks);
          await inquiry.probe(session, types);
        } finally {
          await session.close();
        }
      }
    });
    return this.result(inquiries);
  }

  private async verify(side: Side): Promise<PackageChecksums> {
    const { address, [side]: release } = this.request;
    this.side = side;
    const checksums = await verifiedChecksums(address, release.version, PLATFORM, this.run);
    checkIsSigned(checksums);
    await this.cache.keepShasum(address, release.version, checksums.shasum);
    checkAgainstLock(checksums.shasum, release.hashes);
    return checksums;
  }

  private inquiries(shasums: BySide<string>): BySide<Inquiry> {
    const { bundle } = this.request;
    const open = (side: Side, previous?: Inquiry): Inquiry => {
      const { version } = this.request[side];
      const earlier = bundle?.versions.filter((other) => compareVersions(other, version) < 0) ?? [];
      const own = bundle?.versions.includes(version) ? bundle : undefined;
      return new Inquiry(version, shasums[side], this.cache, own, (key) => [
        ...earlier.map((other) => bundle?.typeAt(key, other)),
        previous?.typeAt(key),
      ]);
    };
    const from = open("from");
    return { from, to: open("to", from) };
  }

  private async hasQuestions(inquiries: BySide<Inquiry>): Promise<boolean> {
    const types = await inquiries[this.side].recallTypes(this.types);
    return types.length > 0 || (await this.openBlocks(inquiries)).length > 0;
  }

  /** The blocks that the release in hand has yet to judge. For the old one, those that the new one rejects. */
  private openBlocks(inquiries: BySide<Inquiry>): Promise<AskedBlock[]> {
    const due = this.blocks.filter(({ to }) => this.side === "to" || inquiries.to.complaints.get(to.id)?.length);
    return inquiries[this.side].recallBlocks(due.map((block) => block[this.side]));
  }

  private result({ from, to }: BySide<Inquiry>): LiveResult {
    const facts: ProviderFacts = {
      versions: unique([from.version, to.version]).sort(compareVersions),
      typeAt(key, version) {
        const found = [from, to].find((inquiry) => inquiry.version === version)?.typeAt(key);
        // `null` would claim that the version lacks the type.
        if (found === undefined) throw new Error(`${key} was not probed at version ${version}.`);
        return found;
      },
    };
    const rejections = this.blocks.map((block) => {
      const after = to.complaints.get(block.to.id);
      const before = after?.length === 0 ? [] : from.complaints.get(block.from.id);
      return before && after && newRejections(before, after);
    });
    return { facts, rejections };
  }

  private report(step: string): void {
    this.run.progress(`${step} ${this.request.address} ${this.request[this.side].version}`);
  }
}

function compareVersions(a: string, b: string): number {
  return semver.compare(semver.valid(a) ?? "0.0.0", semver.valid(b) ?? "0.0.0");
}

function probeTimeoutMs(env: Environment): number {
  const seconds = Number(env.TFLOCKGUARD_PROBE_TIMEOUT_SECONDS || DEFAULT_TIMEOUT_SECONDS);
  if (seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS) return seconds * 1000;
  throw new UserError(`TFLOCKGUARD_PROBE_TIMEOUT_SECONDS must be a number above 0 and at most ${MAX_TIMEOUT_SECONDS}.`);
}
