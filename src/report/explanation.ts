import { catalog, type RuleId } from "../rules/catalog.js";

export function renderExplanation(id: RuleId): string {
  const { severity, summary, why, fix, acceptable } = catalog[id];
  return `${id} (${severity})

${summary}

Why: ${why}

Fix: ${fix}

To let one finding stand, put this on its line or the one above:
  # tflockguard:ignore ${id} -- the reason
To change the rule's severity or switch it off, set this in .tflockguard.yml:
  rules: { ${id}: off }
${acceptable ? "On a pull request, the accept label also covers it.\n" : ""}`;
}

export function renderRuleList(): string {
  return Object.entries(catalog)
    .map(([id, { severity, summary }]) => `${id.padEnd(29)} ${severity.padEnd(8)} ${summary}\n`)
    .join("");
}
