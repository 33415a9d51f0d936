import type { Position } from "../../hcl/source.js";
import type { ModuleUse } from "../../terraform/module-use.js";
import type { RemoteCall } from "../../terraform/remote-call.js";
import type { Root } from "../../terraform/repository.js";

/** One call, on one side of a change, and the module that it was read to lead to. */
export interface CallSide {
  root: Root;
  call: RemoteCall;
  use: ModuleUse;
}

/** A way in which the new version rejects the call. `name` is the input, output, directory, resource or alias. */
export type CallFault = { at: Position; name: string; inside?: Position } & (
  | { kind: "directory" | "output" | "alias" }
  | { kind: "input" | "ignored-input"; successor?: string; isOverridden?: true }
  | { kind: "required"; isNull?: boolean }
  | { kind: "type" | "validation" | "precondition"; reason: string }
  | { kind: "core"; needs: string; allowed: string }
);

/** Instances of one resource that the call creates today, and that nothing succeeds. */
export interface LostResource {
  /** Without keys. */
  address: string;
  instances: string[];
  isCertain: boolean;
  /** New instances of the same type, which a `moved` block could make of them. */
  heirs: string[];
}

export interface ReachedDefault {
  input: string;
  /** In HCL, shortened. */
  from: string;
  to: string;
  /** The former value in full, where the input is unset and that value is short enough to paste. */
  former?: string;
  inside: Position;
  /** What it changes, such as `aws_vpc.this.cidr_block` or "the instances of …", without keys. */
  reaches: { address: string; argument?: string; isCertain: boolean }[];
}

export interface ModuleReport {
  faults: CallFault[];
  lost: LostResource[];
  defaults: ReachedDefault[];
  /** Which sides were read: for `full`, with all that they call in turn. */
  coverage: "full" | "partial" | "none";
  /** The resources that the call creates, or may, on the head. */
  resources: number;
}
