import type { Position } from "../hcl/source.js";
import type { Block } from "../hcl/syntax.js";
import type { ModuleUse } from "../terraform/module-use.js";
import type { DefaultValue, Shape } from "../providers/facts/types.js";

/** A way in which a provider version rejects what is written. */
export type Objection =
  | { kind: "type-removed" | "read-only" | "now-block" | "now-argument" | "reference-removed" }
  | { kind: "removed"; successor?: string }
  | { kind: "required"; isBlock: boolean }
  | { kind: "too-many"; most: number }
  | { kind: "value"; value: string; accepted: string[] }
  /** The provider's own words, from running it. */
  | { kind: "refused"; message: string; others: string[] }
  | { kind: "value-shape" | "reference-shape"; shape: Shape };

export interface DefaultChange {
  kind: "default";
  /** `null` for no default. */
  from: DefaultValue | null;
  to: DefaultValue | null;
  /** The old version had no such argument, or left it to the remote system to choose. */
  was: "default" | "absent" | "computed";
  replaces: "yes" | "maybe" | "no";
  /** The remote system chose its value, and the new version no longer keeps that. */
  isNoLongerComputed?: boolean;
  /** The new version does not accept the former default, so it must not be advised. */
  isFormerRejected?: boolean;
  /** The block that would hold the argument. */
  holder: Block;
}

export type Effect = Objection | DefaultChange | { kind: "deprecated" };

/** Something that one version does to one line. */
export interface Remark {
  effect: Effect;
  at: Position;
  /** The names from the block down to the argument. Empty for the type itself. */
  path: string[];
  /** Why it may not apply: the value or the instances could not be worked out, or the environment may supply it. */
  doubt?: "value" | "instances" | "environment";
  /** Where the value that decides it was written, or where it became unknown. */
  origin?: Position;
}

/** Something that an upgrade does to one line. */
export interface Impact extends Remark {
  use: ModuleUse;
  /** Within its module: `aws_vpc.main`, `data.aws_ami.base` or `provider.aws`. */
  localAddress: string;
  /** With the names of the modules that lead to it. */
  address: string;
  /** Set where the facts do not settle it for these very versions: it was seen between the two given here. */
  between?: [string, string];
  /** Set where the version that accepts the line is earlier than the one that the upgrade starts from. */
  worksOn?: string;
  /** The engine drops the line without an error, because of an override file. */
  isIgnored?: boolean;
}

export interface ImpactReport {
  /** The versions judged. For a range, the newest known one that it admits. */
  from: string;
  to: string;
  impacts: Impact[];
  checkedTypes: number;
  /** Resource types in use whose state schema the new version raises. */
  oneWay: string[];
  /** Both binaries validated the instances in use. */
  isValidated?: boolean;
  /** What the facts leave open. */
  lacks: Lack[];
}

export type Lack =
  /** An end of the move was not probed, and lies between no two probed releases of its major. */
  | { kind: "release"; nearest: string[] }
  /** The probed releases around an end disagree on something that is used. */
  | { kind: "disagreement"; between: string[] }
  | { kind: "types" | "defaults" | "validation"; types: string[] };
