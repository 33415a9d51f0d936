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
  /** Of a resource's state. */
  version: number;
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

/** Each message takes those of these fields that it declares. */
interface Validation {
  request: { type: string; config: Encoded; client: { allowsWriteOnly: boolean } };
  response: { diagnostics: Diagnostic[] };
}

export interface Calls {
  /** Each schema is left encoded, for `decodeSchema`: all of aws's together would take hundreds of megabytes. */
  Schema: {
    request: Record<string, never>;
    response: {
      provider: Uint8Array;
      resources: Record<string, Uint8Array>;
      dataSources: Record<string, Uint8Array>;
      ephemerals: Record<string, Uint8Array>;
      diagnostics: Diagnostic[];
    };
  };
  Configure: {
    request: { terraformVersion: string; config: Encoded };
    response: { diagnostics: Diagnostic[] };
  };
  Validate: Validation;
  ValidateData: Validation;
  ValidateEphemeral: Validation;
  ValidateProvider: Validation;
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
    ValidateData: "ValidateDataSourceConfig",
    ValidateEphemeral: "ValidateEphemeralResourceConfig",
    ValidateProvider: "PrepareProviderConfig",
    Plan: "PlanResourceChange",
  },
  6: {
    Schema: "GetProviderSchema",
    Configure: "ConfigureProvider",
    Validate: "ValidateResourceConfig",
    ValidateData: "ValidateDataResourceConfig",
    ValidateEphemeral: "ValidateEphemeralResourceConfig",
    ValidateProvider: "ValidateProviderConfig",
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
    message Schema { uint32 version = 1; Block block = 2; }
    message SchemaRequest {}
    message SchemaResponse {
      bytes provider = 1; map<string, bytes> resources = 2; map<string, bytes> dataSources = 3;
      repeated Diagnostic diagnostics = 4; map<string, bytes> ephemerals = 8;
    }
    message ConfigureRequest { string terraformVersion = 1; Encoded config = 2; }
    message ConfigureResponse { repeated Diagnostic diagnostics = 1; }
    message Client { bool allowsWriteOnly = 2; }
    message ValidateRequest { string type = 1; Encoded config = 2; Client client = 3; }
    message ValidateResponse { repeated Diagnostic diagnostics = 1; }
    message ValidateDataRequest { string type = 1; Encoded config = 2; }
    message ValidateDataResponse { repeated Diagnostic diagnostics = 1; }
    message ValidateEphemeralRequest { string type = 1; Encoded config = 2; }
    message ValidateEphemeralResponse { repeated Diagnostic diagnostics = 1; }
    message ValidateProviderRequest { Encoded config = 1; }
    message ValidateProviderResponse { repeated Diagnostic diagnostics = 2; }
    message PlanRequest { string type = 1; Encoded prior = 2; Encoded proposed = 3; Encoded config = 4; }
    message PlanResponse {
      Encoded planned = 1; repeated Path replace = 2; repeated Diagnostic diagnostics = 4; bool legacy = 5;
    }
  `).root;
}

const SEVERITY_ERROR = 1;
/** The legacy SDK's errors share the memory of their paths, so that a later name may be that of any sibling. */
const SOUND_NAMES = 3;

/** An error among a provider's diagnostics. */
export interface PluginDiagnostic {
  /** Dotted, without indexes. It may end early, as it does at a set, and the first plugin SDK gives none. */
  path: string;
  summary: string;
  /** The summary and the detail. */
  text: string;
}

export function dottedPath(path: WirePath | null): string {
  return path?.steps.flatMap(({ attribute }) => attribute || []).join(".") ?? "";
}

export function objectionsIn(diagnostics: Diagnostic[]): PluginDiagnostic[] {
  return diagnostics
    .filter(({ severity }) => severity === SEVERITY_ERROR)
    .map(({ summary, detail, attribute }) => ({
      path: dottedPath(attribute).split(".", SOUND_NAMES).join("."),
      summary,
      text: [summary, detail].filter(Boolean).join(": "),
    }));
}

export function firstError(diagnostics: Diagnostic[]): string | undefined {
  return objectionsIn(diagnostics)[0]?.text;
}
