import { shellLine } from "../../common/shell.js";
import { shortName } from "../../terraform/provider-address.js";
import { unique } from "../../common/collections.js";
import { code } from "../../common/wording.js";
import { affectsType, type KnownBadEntry, knownBadOf } from "../../evidence/known-bad/lookup.js";
import { namesSetIn, providerBlocksOf, resourcesOf, typeOfResource } from "../../evidence/releases/usage.js";
import type { Position } from "../../hcl/source.js";
import { addressOf } from "../../terraform/module.js";
import { admits, pinOf } from "../../terraform/range.js";
import type { Root } from "../../terraform/repository.js";
import { compareVersions, parseVersion } from "../../terraform/version.js";
import { nameOfProvider } from "./providers.js";

interface Exposure {
  /** `local` is the address within its module. */
  affected: { address: string; local: string; at: Position }[];
  /** Also true for a fault that hits every use of the provider. */
  isExposed: boolean;
}

export function exposureTo(entry: KnownBadEntry, root: Root, provider: string): Exposure {
  const setting = entry["only-if-provider-sets"];
  const blocks = setting ? providerBlocksOf(root, provider).filter((block) => namesSetIn(block).includes(setting)) : [];
  const applies = !setting || blocks.length > 0;
  const found = entry["resource-types"]
    ? resourcesOf(root, provider).filter(({ type }) => applies && affectsType(entry, type))
    : blocks.map((block) => ({ address: addressOf(block), block }));
  return {
    affected: found.map(({ address, block }) => ({ address, local: addressOf(block), at: block })),
    isExposed: found.length > 0 || (applies && !entry["resource-types"]),
  };
}

/** For a root without a lock: a sentence on a bad release that its ranges let in, with a space in front, or "". */
export function admittedBadRelease(root: Root, knownBad: KnownBadEntry[]): string {
  const admitted = [...root.providers.values()]
    .filter(({ terms, isKnown }) => isKnown && !pinOf(terms))
    .flatMap(({ address, terms }) =>
      knownBadOf(knownBad, address).flatMap((entry) => {
        const version = entry.versions.flatMap((text) => parseVersion(text) ?? []).find((bad) => admits(terms, bad));
        return version && entry.basis !== "changelog" ? [{ address, entry, version }] : [];
      }),
    );
  const used = admitted.length > 1 ? typesIn(root) : [];
  const example =
    admitted.findLast(({ entry }) => used.some((type) => affectsType(entry, type))) ??
    admitted.findLast(({ entry }) => entry.kind === "withdrawn") ??
    admitted.at(-1);
  if (!example) return "";
  const fate = example.entry.kind === "withdrawn" ? "had to be withdrawn" : "has a known fault";
  return ` That lets in releases such as ${nameOfProvider(example.address)} ${example.version.text}, which ${fate}.`;
}

/** From the outlines, so that an audit of many unlocked roots parses no file again. */
function typesIn({ modules }: Root): string[] {
  return unique(modules.flatMap(({ module }) => module.resources.map(typeOfResource)));
}

/** It names no directory, since roots that share a module share the finding. */
export function upgradeAdvice({ lock }: Root, provider: string, from: string, to: string): string {
  const [current, target] = [from, to].map(parseVersion);
  // The command never goes back.
  if (current && target && compareVersions(target, current) < 0) return `${lock ? "Go back to" : "Pin"} ${to}.`;
  const command = code(shellLine(["tflockguard", "upgrade", shortName(provider), to]));
  return `${lock ? "Move to" : "Pin"} ${to} instead, as ${command} does.`;
}

export function withSource(remedy: string, url: string | undefined): string {
  return url ? `${remedy} Source: ${url}` : remedy;
}
