import type { RootDiff } from "../changes/diff.js";
import { code, listOf } from "../common/wording.js";
import { textIn } from "../hcl/evaluator/evaluate.js";
import { attributeOf, type Block } from "../hcl/syntax.js";
import { predecessorsOf } from "../impact/predecessors.js";
import { type Definition, feeding } from "../terraform/definitions.js";
import { instancesOf } from "../terraform/instance.js";
import { addressOf, blockAt, fullBlocks, localNameOf, providerAddress } from "../terraform/module.js";
import type { ModuleUse } from "../terraform/module-use.js";
import type { ChangeRule, Context } from "./rule.js";
import { run } from "./support/commands.js";
import { nameOfProvider } from "./support/providers.js";

interface Placed {
  use: ModuleUse;
  block: Block;
}

interface Threat extends Placed {
  address: string;
  provider: string;
  cause: string;
}

export const upgradeStackedProvider: ChangeRule = function* (diff, context) {
  const { base, head, providers } = diff;
  if (!providers.some((change) => change.move ?? context.evidence.upgrades.has(change))) return;
  const exists = ({ use, block }: Placed): boolean =>
    instancesOf(head)
      .ofBlock(use, block)
      .some((instance) => instance.exists !== "no" && predecessorsOf(base, head, use, block)(instance).length);
  for (const use of head.uses.filter(({ module }) => module.providerBlocks.length)) {
    for (const block of fullBlocks(use.module).filter(({ type }) => type === "provider")) {
      const threats = resourcesBehind(use, block)
        .flatMap((resource) => threatTo(resource, diff, context) ?? [])
        .filter(exists);
      const [first] = threats;
      if (!first) continue;
      const name = [block.labels[0], textIn(attributeOf(block, "alias"))].filter(Boolean).join(".");
      yield {
        at: block,
        subject: use.isFirst && !use.remote ? name : use.prefix + name,
        call: use.remote,
        provider: first.provider,
        address: use.prefix + addressOf(block),
        title: `The ${code(name)} provider depends on ${code(first.address)}`,
        problem: `The ${code(name)} provider is configured from ${listOf(threats.map(({ address, cause }) => `${code(address)}, ${cause}`))}. During a replacement its settings are unknown, so it falls back to its defaults, such as localhost, and its error hides the cause.`,
        remedy: `Run ${run(head, "plan", ...threats.map(({ address }) => `-target=${address}`))} first.`,
        related: threats.map((threat) => ({ at: threat.block, label: code(threat.address) })),
      };
    }
  }
};

/** The managed resources that a provider's settings come from, through any locals, variables, outputs and data sources. */
function resourcesBehind(use: ModuleUse, block: Block): Placed[] {
  const placed = (found: Definition): Placed[] => {
    const resource = blockAt(found.use.module, found.address);
    return resource?.type === "resource" ? [{ use: found.use, block: resource }] : [];
  };
  return [...feeding([{ use, block, address: addressOf(block) }], (found) => placed(found).length > 0)].flatMap(placed);
}

function threatTo({ use, block }: Placed, { head, providers }: RootDiff, { evidence }: Context): Threat | undefined {
  const provider = providerAddress(use.module, localNameOf(block));
  const change = providers.find(({ address }) => address === provider);
  if (!change) return undefined;
  const address = use.prefix + addressOf(block);
  const replacement = evidence.upgrades
    .get(change)
    ?.report?.impacts.find(
      (impact) => impact.address === address && impact.effect.kind === "default" && impact.effect.replaces === "yes",
    );
  const planned = evidence.replacements.get(head)?.find(({ loss }) => loss.address === address);
  if (planned)
    return { use, block, address, provider: change.address, cause: `which the plan ${planned.loss.action}s` };
  const cause = replacement
    ? `which ${(replacement.between ?? replacement.doubt) ? "may" : "will"} be replaced because of ${code(replacement.path.join("."))}`
    : change.move === "major" && `whose provider ${nameOfProvider(change.address)} has a major upgrade`;
  return cause ? { use, block, address, provider: change.address, cause } : undefined;
}
