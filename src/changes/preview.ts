// The changes that upgrading one provider everywhere would make.
import { unique } from "../common/collections.js";
import { UserError } from "../common/errors.js";
import { listOf } from "../common/wording.js";
import { namesOf, shortName } from "../terraform/provider-address.js";
import type { Root } from "../terraform/repository.js";
import { parseVersion } from "../terraform/version.js";
import type { RootDiff } from "./diff.js";
import { moveOf } from "./moves.js";
import { type ProviderChange, providerStates } from "./providers.js";

export interface Preview {
  /** `aws`, `hashicorp/aws` or a whole address. */
  provider: string;
  version: string;
}

export function previewDiffs(roots: Root[], preview: Preview): RootDiff[] {
  const version = parseVersion(preview.version);
  if (!version) throw new UserError(`"${preview.version}" is not a version. Give one such as 6.0.0.`);
  const wanted = preview.provider.toLowerCase();
  const states = new Map(roots.map((root) => [root, providerStates(root)]));
  const matches = (address: string): boolean => namesOf(address).includes(wanted);

  const names = [...states.values()].flat().map(({ address }) => address);
  const found = unique(names.filter(matches).map(shortName));
  if (found.length > 1) throw new UserError(`"${preview.provider}" could be ${found.join(" or ")}. Name one of them.`);
  if (!found.length) {
    const used = unique(names.map(shortName)).sort();
    throw new UserError(`No root uses ${preview.provider}.${used.length ? ` They use ${listOf(used, 12)}.` : ""}`);
  }

  return roots.flatMap((root) => {
    const providers = (states.get(root) ?? [])
      .filter(({ address }) => matches(address))
      .flatMap((before): ProviderChange[] => {
        // The lock's hashes are those of the version that it holds now.
        const entry = before.entry && { ...before.entry, version, hashes: [] };
        const after = { ...before, version, entry, terms: [{ operator: "=" as const, version }] };
        const move = moveOf(before, after);
        return before.version && !move
          ? []
          : [{ address: before.address, kind: move ?? "constraint", before, after, move }];
      });
    return providers.length ? [{ head: root, base: root, providers, modules: [], isPreview: true }] : [];
  });
}
