import type { RootDiff } from "../changes/diff.js";
import type { Edit, Severity } from "../common/result.js";
import type { Evidence } from "../evidence/gather.js";
import type { Position } from "../hcl/source.js";
import type { Configuration } from "../terraform/configuration.js";
import type { RemoteCall } from "../terraform/remote-call.js";
import type { Root } from "../terraform/repository.js";

/** What a rule saw, before the policy gives it a status. */
export interface Hit {
  at: Position;
  /** Other lines that share the blame. The finding points at the first of all these that the change wrote. */
  alsoAt?: Position[];
  /** What it is about. With the rule and the directory this identifies the finding, so it holds no line or wording. */
  subject: string;
  /** Where the cause lies, if not in the directory of `at`. Roots that share a cause share one finding. */
  directory?: string;
  /** In place of the catalog's. */
  severity?: Severity;
  provider?: string;
  address?: string;
  argument?: string;
  title: string;
  problem: string;
  remedy: string;
  related?: { at: Position; label: string }[];
  /** The call of the remote module that it is about, or that it lies in. */
  call?: RemoteCall;
  /** The arguments of `tflockguard lock` beside its path, where that mends it. `remedy` then follows that advice. */
  relock?: string[];
  /** Worked out only when someone asks for fixes. */
  fix?: () => Edit[];
}

/** The part of the policy that rules measure against. */
export interface Standards {
  lockFiles: "required" | "optional";
  constraints: "major" | "minor" | "exact";
  modules: "bounded" | "exact";
  platforms: string[];
  minReleaseAgeDays: number;
}

export interface Context {
  standards: Standards;
  evidence: Evidence;
  now: Date;
}

/** Judges any directory with configuration, on both sides of a change. */
export type ValidityRule = (configuration: Configuration) => Iterable<Hit>;

/** Judges a root as it stands, on both sides of a change. `base` is the same root before it. */
export type RootRule = (root: Root, context: Context, base?: Root) => Iterable<Hit>;

/** Judges what a change does to a root, so what it finds is always new. */
export type ChangeRule = (diff: RootDiff, context: Context) => Iterable<Hit>;
