// What a live probe wants to know of one release, and how much of it is known so far.
import { cached } from "../../common/collections.js";
import type { Given, ProviderFacts, TypeFacts, TypeKey } from "../facts/types.js";
import { type Complaint, complaintsOf } from "./complaints.js";
import { type EarlierDefaults, earlierDefaults } from "./earlier-defaults.js";
import type { FactsCache } from "./facts-cache.js";
import { canonical, encodeGiven } from "./given.js";
import { listsIn } from "./printed-lists.js";
import { probeTypes } from "./probe.js";
import { type Node, readBlock } from "./schema.js";
import type { Session } from "./session.js";

/** A restart takes seconds, so blocks are given up once this many have crashed the provider. */
const MAX_CRASHES = 5;

/** A block to validate. Instances that are written alike have the same `id`. */
export interface AskedBlock {
  id: string;
  key: TypeKey;
  given: Given;
}

export function askedBlock(key: TypeKey, given: Given): AskedBlock {
  return { id: `${key} ${canonical(given)}`, key, given };
}

export class Inquiry {
  private readonly types = new Map<TypeKey, TypeFacts | null>();
  /** By block. `undefined`: the provider failed on it. */
  readonly complaints = new Map<string, Complaint[] | undefined>();

  /** `bundle` is given only if it holds this release. `history` is a type's facts in the releases before it. */
  constructor(
    readonly version: string,
    private readonly shasum: string,
    private readonly cache: FactsCache,
    private readonly bundle: ProviderFacts | undefined,
    private readonly history: (key: TypeKey) => (TypeFacts | null | undefined)[],
  ) {}

  typeAt(key: TypeKey): TypeFacts | null | undefined {
    return this.bundle ? this.bundle.typeAt(key, this.version) : this.types.get(key);
  }

  /** Takes these types from the cache, and returns those that remain. */
  async recallTypes(keys: TypeKey[]): Promise<TypeKey[]> {
    if (this.bundle) return [];
    for (const key of keys.filter((wanted) => !this.types.has(wanted))) {
      const facts = await this.cache.type(this.shasum, key, this.earlier(key));
      if (facts !== undefined) this.types.set(key, facts);
    }
    return keys.filter((key) => !this.types.has(key));
  }

  /** Takes these blocks from the cache, and returns those that remain, each once. */
  async recallBlocks(blocks: AskedBlock[]): Promise<AskedBlock[]> {
    const remaining = new Map<string, AskedBlock>();
    for (const block of blocks) {
      if (this.complaints.has(block.id) || remaining.has(block.id)) continue;
      const complaints = await this.cache.complaints(this.shasum, block.id);
      if (complaints) this.complaints.set(block.id, complaints);
      else remaining.set(block.id, block);
    }
    return [...remaining.values()];
  }

  async validate(session: Session, blocks: AskedBlock[]): Promise<void> {
    const trees = new Map<TypeKey, Node[]>();
    let crashes = 0;
    const ask = async ({ key, given }: AskedBlock): Promise<Complaint[] | undefined> => {
      if (!session.keys.includes(key)) return [];
      if (crashes >= MAX_CRASHES) return undefined;
      const nodes = cached(trees, key, () => readBlock(session.schemaOf(key)?.block));
      const block = encodeGiven(nodes, given, key === "provider");
      const answer = await session.validate(key, block.config);
      if (!("error" in answer)) return complaintsOf(answer, nodes, block, key === "provider");
      if (answer.lost) crashes += answer.lost === "timed out" ? MAX_CRASHES : 1;
      return undefined;
    };
    for (const block of blocks) {
      const complaints = await ask(block);
      this.complaints.set(block.id, complaints);
      if (complaints) await this.cache.keepComplaints(this.shasum, block.id, complaints);
    }
  }

  async probe(session: Session, keys: TypeKey[]): Promise<void> {
    const late = new Set<TypeKey>();
    const found = await probeTypes(session, {
      types: keys,
      earlier: (key) => this.earlier(key),
      lists: listsIn(keys.flatMap(this.history)),
      onType: (key, _, timedOut) => timedOut && late.add(key),
    });
    for (const key of keys) {
      const facts = found.get(key) ?? null;
      this.types.set(key, facts);
      // A time-out may have been the machine's fault.
      if (!late.has(key)) await this.cache.keepType(this.shasum, key, this.earlier(key), facts);
    }
  }

  private earlier(key: TypeKey): EarlierDefaults {
    return earlierDefaults(this.history(key));
  }
}
