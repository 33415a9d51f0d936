import type { Severity } from "../../common/result.js";

/** What a rule is for, and every way in which it is treated apart from the others. */
export interface RuleInfo {
  /** The most that the rule reports unless the policy says otherwise. */
  severity: Severity;
  summary: string;
  why: string;
  fix: string;
  /** The accept label covers it. */
  acceptable?: true;
  /** It asks for what only a root needs, so in a `likely` root it is at most a warning. */
  needsRoot?: true;
  /** Nothing else could be checked there, so it blocks in any affected root, and no comment can wave it through. */
  isUnreadable?: true;
  /** It foretells a loss, which no later step is sure to catch. */
  comesFirst?: true;
  /** It says no more than the table of changes does. */
  restatesChange?: true;
  /** It counts towards the risk of each provider change in its root. */
  concernsEveryProvider?: true;
  /** The rule that it takes over from when that one is mended, so that it is nothing new. */
  follows?: string;
  /** What its fix may change. Left out: nothing that Terraform would notice. */
  fixIntends?: "cap" | "argument";
  /** Its edit is a choice. `upgrade` makes it, since it promises to keep resources as they are; `fix` does not. */
  isFixedOnlyByUpgrade?: true;
  /** A few words for the row of a change, given how many addresses its hits name. */
  reason?: (amount: number, isSure: boolean) => string;
}
