import type { RootDiff } from "../changes/diff.js";
import { code, listOf } from "../common/wording.js";
import { type Placed, resourcesBehind } from "../impact/stacking.js";
import { predecessors } from "../impact/subjects.js";
import { textOf } from "../hcl/evaluate.js";
import { attributeOf } from "../hcl/syntax.js";
import { addressOf, fullBlocks, localNameOf, providerAddress } from "../terraform/module.js";
import type { ChangeRule, Context } from "./rule.js";
import { run } from "./support/commands.js";
import { nameOfProvider } from "./support/providers.js";

interface Threat extends Placed {
  address: string;
  provider: string;
  cause: string;
}

export const upgradeStackedProvider: ChangeRule = function* (diff, context) {
  const { base, head, providers } = diff;
  if (!providers.some((change) => change.move ?? context.evidence.impacts.has(change))) return;
  const predecessorOf = predecessors(base, head);
  for (const use of head.modules.filter(({ module }) => module.providerBlocks.length)) {
    for (const block of fullBlocks(use.module).filter(({ type }) => type === "provider")) {
      const existing = resourcesBehind({ use, block }, head).filter((found) =>
        predecessorOf(found.use, addressOf(found.block)),
      );
      const threats = existing.flatMap((resource) => threatTo(resource, diff, context) ?? []);
      const [first] = threats;
      if (!first) continue;
      const name = [block.labels[0], textOf(attributeOf(block, "alias"))].filter(Boolean).join(".");
      yield {
        at: block,
        subject: name,
        provider: first.provider,
        address: use.prefix + addressOf(block),
        title: `The ${code(name)} provider depends on ${code(first.address)}`,
        problem: `The ${code(name)} provider is configured from ${listOf(threats.map(({ address, cause }) => `${code(address)}, ${cause}`))}. During a replacement its settings are unknown, so it falls back to its defaults, such as localhost, and its error hides the cause.`,
        remedy: `Run ${run(head, `plan ${threats.map(({ address }) => `-target=${address}`).join(" ")}`)} first.`,
        related: threats.map((threat) => ({ at: threat.block, label: code(threat.address) })),
      };
    }
  }
};

function threatTo({ use, block }: Placed, { head, providers }: RootDiff, { evidence }: Context): Threat | undefined {
  const provider = providerAddress(use.module, localNameOf(block));
  const change = providers.find(({ address }) => address === provider);
  if (!change) return undefined;
  const address = use.prefix + addressOf(block);
  const replacement = evidence.impacts
    .get(change)
    ?.impacts.find(
      (impact) => impact.address === address && impact.effect.kind === "default" && impact.effect.replaces === "yes",
    );
  const planned = evidence.replacements.get(head)?.find(({ loss }) => loss.address === address);
  if (planned)
    return { use, block, address, provider: change.address, cause: `which the plan ${planned.loss.action}s` };
  const cause = replacement
    ? `which ${replacement.between ? "may" : "will"} be replaced because of ${code(replacement.path.join("."))}`
    : change.move === "major" && `whose provider ${nameOfProvider(change.address)} has a major upgrade`;
  return cause ? { use, block, address, provider: change.address, cause } : undefined;
}
