// Reads a lock file as strictly as `init` does.
import { code, shorten } from "../common/wording.js";
import { textIn } from "../hcl/evaluator/evaluate.js";
import { expressionOf } from "../hcl/expression.js";
import type { Position, Source } from "../hcl/source.js";
import { attributeOf, type Block } from "../hcl/syntax.js";
import { formatConstraint, parseConstraint } from "./constraint.js";
import type { ConfigFile } from "./config-file.js";
import type { Problem } from "./problem.js";
import { BUILT_IN, parseProviderSource } from "./provider-address.js";
import { parseVersion, type Version } from "./version.js";

export interface LockEntry {
  address: string;
  version: Version;
  /** As written; "" for none. */
  constraints: string;
  hashes: string[];
  at: Block;
  versionAt: Position;
}

export interface Lock {
  /** Where the root expects it, which may be a symlink. */
  path: string;
  source: Source;
  /** By address. With problems, those that could be read all the same. */
  entries: Map<string, LockEntry>;
  /** With any of these, `init` reads none of the lock. */
  problems: Problem[];
}

const RESTORE = `Restore the last good lock, then run ${code("providers lock")}.`;

export function readLock(path: string, file: ConfigFile): Lock {
  const { source, body } = file;
  const lock: Lock = { path, source, entries: new Map(), problems: [] };
  const reject = (at: Position, problem: string, remedy = RESTORE): void =>
    void lock.problems.push({ at, subject: "lock", problem, remedy });
  const stray = body.attributes[0] ?? body.blocks.find(({ type }) => type !== "provider" && type !== "module");
  if (file.fault)
    reject(file.fault, file.fault.problem, file.fault.certain ? `${file.fault.remedy} Or: ${RESTORE}` : RESTORE);
  else if (file.legacyAt !== undefined) reject({ source, start: file.legacyAt }, "This is not valid HCL.");
  else if (stray) reject(stray, "A lock file may hold only provider blocks.");

  const isWhole = !lock.problems.length;
  for (const block of body.blocks.filter(({ type }) => type === "provider")) {
    const entry = readEntry(block, isWhole ? reject : () => undefined);
    if (!entry) continue;
    if (isWhole && lock.entries.has(entry.address))
      reject(block, `${code(entry.address)} is locked twice.`, "Delete one of the two blocks.");
    lock.entries.set(entry.address, entry);
  }
  return lock;
}

type Reject = (at: Position, problem: string, remedy?: string) => void;

function readEntry(block: Block, reject: Reject): LockEntry | undefined {
  const label = shorten(block.labels.join(" "), 300);
  const address = parseProviderSource(label, "terraform");
  if (!address || address === BUILT_IN) {
    return void reject(block, `${code(label)} is not the address of a provider that can be locked.`);
  }
  if (address !== label) reject(block, `${code(label)} is not a full, lower-case address.`, `Write ${code(address)}.`);

  const names = block.attributes.map(({ name }) => name);
  const isExtra = (name: string, index: number): boolean =>
    !["version", "constraints", "hashes"].includes(name) || names.indexOf(name) < index;
  const extra = block.attributes[names.findIndex(isExtra)] ?? block.blocks[0];
  if (extra) reject(extra, "An entry may hold only one each of version, constraints and hashes.", "Delete this line.");
  checkConstraints(block, reject);

  const versionAt = attributeOf(block, "version");
  const text = textIn(versionAt) ?? "";
  const version = parseVersion(text);
  if (!versionAt || !version) return void reject(versionAt ?? block, `${code(label)} has no valid version.`);
  if (version.text !== text)
    reject(versionAt, `The version ${code(text)} is not in normal form.`, `Write ${code(version.text)}.`);
  const constraints = textIn(attributeOf(block, "constraints")) ?? "";
  return { address, version, constraints, hashes: readHashes(block, reject), at: block, versionAt };
}

function checkConstraints(block: Block, reject: Reject): void {
  const attribute = attributeOf(block, "constraints");
  const text = textIn(attribute);
  if (!attribute || text === "") return;
  const terms = parseConstraint(text ?? "", "provider");
  const normal = terms && formatConstraint(terms);
  if (normal === undefined)
    reject(attribute, "This is not a valid constraint.", `Delete the line; ${code("init")} does not need it.`);
  else if (normal !== text) {
    reject(
      attribute,
      `The constraint ${code(shorten(text ?? "", 80))} is not in normal form.`,
      `Write ${code(`constraints = "${normal}"`)}.`,
    );
  }
}

function readHashes(block: Block, reject: Reject): string[] {
  const attribute = attributeOf(block, "hashes");
  if (!attribute) return [];
  const value = expressionOf(attribute);
  const items = value.kind === "tuple" ? value.items.map((item) => item.kind === "literal" && item.value) : [];
  const hashes = items.filter((item): item is string => typeof item === "string" && /^[^:]+:/.test(item));
  if (!hashes.length || hashes.length < items.length) {
    const remedy = `Delete ${code("hashes")} from this entry, then run ${code("providers lock")}.`;
    reject(attribute, `${code("hashes")} must be a list of one or more strings such as ${code('"h1:…"')}.`, remedy);
  }
  return [...new Set(hashes)];
}

/** There is one `h1:` hash for each platform that was recorded, and nothing says which is which. */
export function countHashes({ hashes }: LockEntry, scheme: "h1" | "zh"): number {
  return hashes.filter((hash) => hash.startsWith(`${scheme}:`)).length;
}

/** Whether it is a SHA-256 in either of the two schemes. */
export function isChecksum(hash: string): boolean {
  return /^(h1:[\w+/]{43}=|zh:[\da-f]{64})$/.test(hash);
}
