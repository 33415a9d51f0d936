// Runs the rules that the policy leaves on, and gives each hit its severity.
import { isSample } from "../terraform/confidence.js";
import type { RootDiff } from "../changes/diff.js";
import { perObject } from "../common/collections.js";
import { parentOf } from "../common/paths.js";
import type { Severity, Status } from "../common/result.js";
import type { Pipeline } from "../evidence/pipelines.js";
import { catalog, type RuleId } from "../rules/catalog.js";
import { changeRules, pipelineRules, rootRules, type Rules, validityRules } from "../rules/index.js";
import type { Context, Hit } from "../rules/rule.js";
import type { Configuration } from "../terraform/configuration.js";
import type { Root } from "../terraform/repository.js";
import { inRepository } from "./remote-hits.js";
import type { Policy } from "../policy/policy.js";

/** One hit in one root. Those that share a cause become one finding. */
export interface Observation {
  rule: RuleId;
  hit: Hit;
  root?: Root;
  severity: Severity;
  status: Status;
  /** Why it is ignored or accepted. */
  reason?: string;
  /** A sentence to add to the remedy. */
  hint?: string;
}

export const SEVERITIES: Severity[] = ["notice", "warning", "error"];

/** The rule, directory and subject that make two hits the same finding. */
export function identityOf({ rule, hit }: Observation): string {
  return `${rule}\0${hit.directory ?? parentOf(hit.at.source.path)}\0${hit.subject}`;
}

const entriesOf = perObject<object, [string, unknown][]>(Object.entries);

export class Observer {
  constructor(
    private readonly policy: Policy,
    private readonly context: Context,
  ) {}

  validity(configuration: Configuration, root?: Root): Observation[] {
    return this.run(validityRules, (rule) => rule(configuration), root, !root && isSample(configuration.path));
  }

  state(root: Root, base?: Root): Observation[] {
    return [...this.validity(root, root), ...this.run(rootRules, (rule) => rule(root, this.context, base), root)];
  }

  change(diff: RootDiff): Observation[] {
    return this.run(changeRules, (rule) => rule(diff, this.context), diff.head);
  }

  pipeline(pipeline: Pipeline): Observation[] {
    return this.run(pipelineRules, (rule) => rule(pipeline));
  }

  private run<Rule>(
    rules: Rules<Rule>,
    apply: (rule: Rule) => Iterable<Hit>,
    root?: Root,
    isMereSample = false,
  ): Observation[] {
    const observations: Observation[] = [];
    for (const [id, rule] of entriesOf(rules) as [RuleId, Rule][]) {
      const chosen = this.policy.rules[id];
      if (chosen === "off") continue;
      // A directory that may not be a root at all must not block on what only a root needs.
      const isCapped = isMereSample || (root?.confidence === "likely" && catalog[id].needsRoot);
      for (const hit of apply(rule)) {
        const severity = chosen ?? hit.severity ?? catalog[id].severity;
        observations.push({
          rule: id,
          hit: root?.remoteCalls.length ? inRepository(hit, root) : hit,
          root,
          severity: isCapped && severity === "error" ? "warning" : severity,
          status: "new",
        });
      }
    }
    return observations;
  }
}
