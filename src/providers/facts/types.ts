// What a provider binary says about itself at one version.

export type Shape = "string" | "number" | "bool" | "list" | "set" | "map" | "object" | "dynamic";

export type DefaultValue = string | number | boolean | DefaultValue[] | { [key: string]: DefaultValue };

export interface AcceptedValues {
  /** It holds `""` if that passes. */
  values: string[];
  ignoresCase?: true;
}

/** An argument, read-only attribute or nested block. Flags that are false are left out. */
export interface Field {
  /** For a block, how it nests: `object` stands for a single block. */
  shape: Shape;
  /** The shape of a list's, set's or map's elements. */
  element?: Shape;
  /**
   * How it is written. Left out: `name = value`. `block`: `name { }`. `either`: a list or set of objects that
   * Terraform also accepts in block syntax.
   */
  syntax?: "block" | "either";
  /** For a block: at least one must be written. */
  required?: true;
  /** The provider may fill it in. */
  computed?: true;
  /** Computed, and may not be set. */
  readOnly?: true;
  deprecated?: true;
  /** The most blocks that may be written. */
  maxItems?: number;
  /** What an unset argument becomes. `null`: it is known to have no default. Left out: unknown. */
  default?: DefaultValue | null;
  /** Whether changing it replaces the resource. Left out: unknown. */
  forceNew?: boolean;
  /** All that validation lets pass, for a string or the strings of a list or set. Left out: no such list is known. */
  accepts?: AcceptedValues;
  /** Defaults of earlier releases, as those had them, that are refused as the block's only optional argument. */
  rejects?: DefaultValue[];
  /** The contents of a block, an object, or the objects in a collection. */
  fields?: Fields;
}

export type Fields = Record<string, Field>;

export interface TypeFacts {
  fields: Fields;
  deprecated?: true;
  /** The provider answered a plan for this resource type, so its defaults were seen. */
  planned?: true;
  /** The version of a resource's state schema. Left out: 0. */
  schemaVersion?: number;
}

/** `provider` for the provider block, else the mode and the type: `resource.aws_vpc`, `data.aws_ami`. */
export type TypeKey = "provider" | `resource.${string}` | `data.${string}` | `ephemeral.${string}`;

/** Facts about one provider, at the versions that were probed. */
export interface ProviderFacts {
  /** Ascending. */
  versions: string[];
  /** The type at one of `versions`: `null` if that version has no such type. */
  typeAt(key: TypeKey, version: string): TypeFacts | null;
}

/** A value that is not known before the plan. It is a symbol, so that no configuration can spell it. */
export const UNKNOWN_VALUE = Symbol("unknown");

export type GivenValue =
  string | number | boolean | null | typeof UNKNOWN_VALUE | GivenValue[] | { [key: string]: GivenValue };

/** A block's body as it is written, whatever the schema says. Meta-arguments may stay in: unknown names are dropped. */
export interface Given {
  arguments: Record<string, GivenValue>;
  /** By block type. Unknown where a `dynamic` block of that type cannot be expanded. */
  blocks: Record<string, Given[] | typeof UNKNOWN_VALUE>;
}

/** One instance of a resource, data source or provider block, on both sides of an upgrade. */
export interface GivenBlock {
  key: TypeKey;
  /** What the old release is asked about. Left out, it is asked about `after`. */
  before?: Given;
  after: Given;
}

/** An error that the new release's validation raises, and the old one's does not. */
export interface NewRejection {
  /** Dotted, without indexes: what is blamed, and then what else the message names. Empty if it names nothing. */
  paths: string[];
  /** The provider's own words on one line, shortened. Untrusted, and it may quote a value. */
  message: string;
}
