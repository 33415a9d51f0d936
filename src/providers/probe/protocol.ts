// The part of Terraform's plugin protocol that the probe speaks. Fields that it does not read, such as descriptions,
// are left undeclared, and the decoder skips them.
// https://developer.hashicorp.com/terraform/plugin/terraform-plugin-protocol
import protobuf from "protobufjs";

export type ProtocolVersion = 5 | 6;

export interface WireAttribute {
  name: string;
  /** A type constraint, as JSON. Empty when `nested` is set. */
  type: Uint8Array;
  nested?: { attributes: WireAttribute[]; nesting: number } | null;
  required: boolean;
  optional: boolean;
  computed: boolean;
  deprecated: boolean;
  writeOnly: boolean;
}

export interface WireBlock {
  attributes: WireAttribute[];
  blocks: { name: string; block: WireBlock | null; nesting: number; minItems: number; maxItems: number }[];
  deprecated: boolean;
}

export interface WireSchema {
  block: WireBlock | null;
}

export interface Diagnostic {
  severity: number;
  summary: string;
  detail: string;
  attribute: WirePath | null;
}

/** A step into a collection has an empty `attribute`. */
interface WirePath {
  steps: { attribute: string }[];
}

interface Encoded {
  msgpack: Uint8Array;
}

export interface Calls {
  Schema: {
    request: Record<string, never>;
    response: {
      provider: WireSchema | null;
      resources: Record<string, WireSchema>;
      dataSources: Record<string, WireSchema>;
      diagnostics: Diagnostic[];
    };
  };
  Configure: {
    request: { terraformVersion: string; config: Encoded };
    response: { diagnostics: Diagnostic[] };
  };
  Validate: {
    request: { type: string; config: Encoded };
    response: { diagnostics: Diagnostic[] };
  };
  Plan: {
    request: { type: string; prior: Encoded; proposed: Encoded; config: Encoded };
    response: {
      planned: Encoded | null;
      replace: WirePath[];
      diagnostics: Diagnostic[];
      legacy: boolean;
    };
  };
}

const METHODS: Record<ProtocolVersion, Record<keyof Calls, string>> = {
  5: {
    Schema: "GetSchema",
    Configure: "Configure",
    Validate: "ValidateResourceTypeConfig",
    Plan: "PlanResourceChange",
  },
  6: {
    Schema: "GetProviderSchema",
    Configure: "ConfigureProvider",
    Validate: "ValidateResourceConfig",
    Plan: "PlanResourceChange",
  },
};

export function methodPath(version: ProtocolVersion, call: keyof Calls): string {
  return `/tfplugin${version}.Provider/${METHODS[version][call]}`;
}

/** Each call has a message named `CALLRequest` and one named `CALLResponse`. */
export function messages(version: ProtocolVersion): protobuf.Root {
  return protobuf.parse(`
    syntax = "proto3";
    message Encoded { bytes msgpack = 1; }
    message Diagnostic { int32 severity = 1; string summary = 2; string detail = 3; Path attribute = 4; }
    message Step { string attribute = 1; }
    message Path { repeated Step steps = 1; }
    message Attribute {
      string name = 1; bytes type = 2; bool required = 4; bool optional = 5; bool computed = 6; bool deprecated = 9;
      ${version === 5 ? "bool writeOnly = 10;" : "Nested nested = 10; bool writeOnly = 11;"}
    }
    message Nested { repeated Attribute attributes = 1; int32 nesting = 3; }
    message Child { string name = 1; Block block = 2; int32 nesting = 3; int32 minItems = 4; int32 maxItems = 5; }
    message Block { repeated Attribute attributes = 2; repeated Child blocks = 3; bool deprecated = 6; }
    message Schema { Block block = 2; }
    message SchemaRequest {}
    message SchemaResponse {
      Schema provider = 1; map<string, Schema> resources = 2; map<string, Schema> dataSources = 3;
      repeated Diagnostic diagnostics = 4;
    }
    message ConfigureRequest { string terraformVersion = 1; Encoded config = 2; }
    message ConfigureResponse { repeated Diagnostic diagnostics = 1; }
    message ValidateRequest { string type = 1; Encoded config = 2; }
    message ValidateResponse { repeated Diagnostic diagnostics = 1; }
    message PlanRequest { string type = 1; Encoded prior = 2; Encoded proposed = 3; Encoded config = 4; }
    message PlanResponse {
      Encoded planned = 1; repeated Path replace = 2; repeated Diagnostic diagnostics = 4; bool legacy = 5;
    }
  `).root;
}

const SEVERITY_ERROR = 1;

export function errorsIn(diagnostics: Diagnostic[]): Diagnostic[] {
  return diagnostics.filter(({ severity }) => severity === SEVERITY_ERROR);
}

export function firstError(diagnostics: Diagnostic[]): string | undefined {
  const [error] = errorsIn(diagnostics);
  return error && [error.summary, error.detail].filter(Boolean).join(": ");
}
