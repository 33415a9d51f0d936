// What a provider binary says about itself at one version.

export type Shape = "string" | "number" | "bool" | "list" | "set" | "map" | "object" | "dynamic";

export type DefaultValue = string | number | boolean | DefaultValue[] | { [key: string]: DefaultValue };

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
  /** The contents of a block, an object, or the objects in a collection. */
  fields?: Fields;
}

export type Fields = Record<string, Field>;

export interface TypeFacts {
  fields: Fields;
  deprecated?: true;
  /** The provider answered a plan for this resource type, so its defaults were seen. */
  planned?: true;
}

/** `provider` for the provider block, else the mode and the type: `resource.aws_vpc`, `data.aws_ami`. */
export type TypeKey = "provider" | `resource.${string}` | `data.${string}`;

/** Facts about one provider, at the versions that were probed. */
export interface ProviderFacts {
  /** Ascending. */
  versions: string[];
  /** The type at one of `versions`: `null` if that version has no such type. */
  typeAt(key: TypeKey, version: string): TypeFacts | null;
}
