// Facts for releases that are not bundled, from the provider's own binaries. This runs downloaded code, so call it
// only for providers that the workflow or the command line has allowed.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import semver from "semver";
import { cached, groupBy, unique } from "../../common/collections.js";
import { messageOf, UserError } from "../../common/errors.js";
import type { Gap } from "../../common/result.js";
import { code, count, shorten } from "../../common/wording.js";
import type { ProviderFacts, TypeFacts, TypeKey } from "../facts/types.js";
import type { Environment } from "../../net/environment.js";
import { RequestFailure } from "../../net/failure.js";
import { providerName } from "../../registry/client.js";
import type { Run } from "../../net/run.js";
import { cleanupOnExit } from "./cleanup.js";
import { BadPackage, type Build, checkAgainstLock, downloadBuild, type Release } from "../../registry/packages.js";
import { earlierDefaults } from "./earlier-defaults.js";
import { FactsCache, type Question } from "./facts-cache.js";
import { probeProvider } from "./probe.js";

const DEFAULT_TIMEOUT_SECONDS = 30;
const MAX_TIMEOUT_SECONDS = 3600;

export interface LiveRequest {
  /** `host/namespace/type` */
  address: string;
  versions: Release[];
  /** The facts answer for these types only. */
  types: TypeKey[];
}

export async function probeLive(request: LiveRequest, context: Run): Promise<{ facts: ProviderFacts } | { gap: Gap }> {
  const run = new LiveProbe(request, context);
  try {
    if (await run.recall()) return { facts: run.facts() };
    if (context.options.offline)
      return { gap: { code: "offline", message: `${run.subject} was not probed in an offline run.` } };
    await run.probe();
    return { facts: run.facts() };
  } catch (error) {
    if (error instanceof UserError) throw error;
    const explained = error instanceof RequestFailure || error instanceof BadPackage;
    const reason = explained ? `. ${error.message} ${error.remedy}` : `: ${shorten(messageOf(error), 200)}.`;
    const message = `${run.subject} was not probed${reason}`;
    return { gap: { code: explained ? "request-failed" : "no-provider-facts", message } };
  }
}

class LiveProbe {
  private readonly releases: Release[];
  private readonly env: Environment;
  private readonly cache: FactsCache;
  private readonly known = new Map<string, Map<TypeKey, TypeFacts | null>>();
  /** The version in hand. */
  private version = "";

  constructor(
    private readonly request: LiveRequest,
    private readonly context: Run,
  ) {
    this.releases = [...groupBy(request.versions, ({ version }) => version)]
      .map(([version, same]) => ({ version, hashes: same.flatMap(({ hashes }) => hashes) }))
      .sort((a, b) => semver.compare(semver.valid(a.version) ?? "0.0.0", semver.valid(b.version) ?? "0.0.0"));
    this.env = context.env;
    this.cache = new FactsCache(context.cache);
  }

  get subject(): string {
    return `${code(this.request.address)} ${code(this.version)}`;
  }

  /** Takes what it can from the cache, oldest release first. Says whether that was everything. */
  async recall(): Promise<boolean> {
    for (const release of this.releases) if ((await this.missingAfterRecall(release)).length > 0) return false;
    return true;
  }

  async probe(): Promise<void> {
    const timeoutMs = probeTimeoutMs(this.env);
    const directory = mkdtempSync(path.join(tmpdir(), "tflockguard-builds-"));
    const remove = cleanupOnExit(() => rmSync(directory, { recursive: true, force: true, maxRetries: 3 }));
    try {
      // Nothing runs until every package has passed its checks.
      const builds = new Map<Release, Build>();
      for (const release of this.releases.filter(({ version }) => this.missing(version).length > 0)) {
        this.version = release.version;
        this.report("Downloading");
        builds.set(release, await downloadBuild(this.request.address, release, directory, this.context));
      }
      for (const [release, build] of builds) {
        const types = await this.missingAfterRecall(release);
        if (types.length > 0) await this.ask(build, release.version, types, timeoutMs);
      }
    } finally {
      remove();
    }
  }

  facts(): ProviderFacts {
    return {
      versions: this.releases.map(({ version }) => version),
      typeAt: (key, version) => {
        const facts = this.known.get(version)?.get(key);
        // `null` would claim that the version lacks the type.
        if (facts === undefined) throw new Error(`${key} was not probed at version ${version}.`);
        return facts;
      },
    };
  }

  private async ask({ binary, shasum }: Build, version: string, types: TypeKey[], timeoutMs: number): Promise<void> {
    this.report(`Probing ${count(types.length, "type")} of`);
    const timedOut = new Set<TypeKey>();
    const found = await probeProvider(binary, {
      providerType: providerName(this.request.address).type,
      limits: { startMs: timeoutMs, planMs: timeoutMs },
      types,
      earlier: (key) => this.question(version, key).earlier,
      onType: (key, refusal) => refusal?.endsWith("timed out") && timedOut.add(key),
    });
    for (const key of types) {
      const facts = found.get(key) ?? null;
      this.typesAt(version).set(key, facts);
      // A time-out may have been the machine's fault.
      if (!timedOut.has(key)) await this.cache.write(this.question(version, key), { facts, shasum });
    }
  }

  private async missingAfterRecall({ version, hashes }: Release): Promise<TypeKey[]> {
    this.version = version;
    for (const key of this.missing(version)) {
      const answer = await this.cache.read(this.question(version, key));
      if (!answer) continue;
      checkAgainstLock(answer.shasum, hashes);
      this.typesAt(version).set(key, answer.facts);
    }
    return this.missing(version);
  }

  private missing(version: string): TypeKey[] {
    return unique(this.request.types).filter((key) => !this.typesAt(version).has(key));
  }

  private typesAt(version: string): Map<TypeKey, TypeFacts | null> {
    return cached(this.known, version, () => new Map<TypeKey, TypeFacts | null>());
  }

  private question(version: string, key: TypeKey): Question {
    const before = this.releases.slice(
      0,
      this.releases.findIndex((release) => release.version === version),
    );
    const earlier = earlierDefaults(before.map((release) => this.typesAt(release.version).get(key)));
    return { address: this.request.address, version, key, earlier };
  }

  private report(step: string): void {
    this.context.progress(`${step} ${this.request.address} ${this.version}`);
  }
}

function probeTimeoutMs(env: Environment): number {
  const seconds = Number(env.TFLOCKGUARD_PROBE_TIMEOUT_SECONDS || DEFAULT_TIMEOUT_SECONDS);
  if (seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS) return seconds * 1000;
  throw new UserError(`TFLOCKGUARD_PROBE_TIMEOUT_SECONDS must be a number above 0 and at most ${MAX_TIMEOUT_SECONDS}.`);
}
