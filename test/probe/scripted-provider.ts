// A provider for tests, served over real gRPC. It misbehaves on demand, as no real one will.
// Arguments: the protocol version, and optionally the default of `sku`.
import { randomUUID } from "node:crypto";
import path from "node:path";
import { Server, ServerCredentials, type sendUnaryData, type ServerUnaryCall } from "@grpc/grpc-js";
import { decode, encode } from "@msgpack/msgpack";
import { type Calls, messages, methodPath, type ProtocolVersion } from "../../src/providers/probe/protocol.js";

type State = Record<string, unknown>;

const version = Number(process.argv[2]) as ProtocolVersion;
const DEFAULTS: State = { size: 5, sku: process.argv[3] ?? "Standard", kind: "V2", tier: "Geo" };

const attribute = (name: string, flags: object = { optional: true }, type = "string") => ({
  name,
  type: Buffer.from(JSON.stringify(type)),
  ...flags,
});
const computed = (name: string, type?: string) => attribute(name, { optional: true, computed: true }, type);
const attributes = [
  attribute("name", { required: true }),
  attribute("size", { optional: true }, "number"),
  ...["sku", "kind", "tier", "handler", "inherited"].map((name) => attribute(name)),
  ...["id", "label", "token", "created", "cache"].map((name) => computed(name)),
  computed("name_length", "number"),
];
const schema = { block: { attributes } };
const block = (name: string) => ({ name, nesting: 2, block: { attributes: [attribute("sku")] } });

function plan(type: string, prior: State | null, config: State): object {
  const blocks = (name: string) => (config[name] as State[] | undefined) ?? [];
  if (type === "toy_crashing" || blocks("fatal").length > 0) process.exit(2);
  if (type === "toy_hanging") for (;;);
  if (type === "toy_demanding" && config.handler === null) {
    return { diagnostics: [{ severity: 1, summary: "handler must be set when kind is V2" }] };
  }
  if (config.size === 1) return { diagnostics: [{ severity: 1, summary: "size 1 needs a handler" }] };
  const name = typeof config.name === "string" ? config.name : "";
  const made: State = {
    label: `${name}-label`,
    name_length: name.length,
    token: randomUUID(),
    created: new Date().toISOString().slice(0, 10),
    cache: path.join(process.env.HOME ?? "", "cache"),
  };
  const planned = { ...config };
  for (const key of Object.keys(config)) planned[key] ??= DEFAULTS[key] ?? (key in made ? (prior ?? made)[key] : null);
  planned.inherited ??= process.env.TEST_SECRET ?? null;
  for (const item of blocks("harmless")) item.sku ??= "Nested";

  const moved = (key: string) => prior && prior[key] !== planned[key] && !(key === "kind" && prior.kind === "V1");
  const replace = ["name", "sku", "kind", "tier"].filter(moved).map((key) => ({ steps: [{ attribute: key }] }));
  return { planned: { msgpack: encode(planned) }, replace };
}

/** The release whose `sku` is Basic still knows GRS. */
function validate({ config }: Calls["Validate"]["request"]): object {
  const { tier, name } = decode(config.msgpack) as State;
  if (name === "fatal") process.exit(2);
  const tiers = DEFAULTS.sku === "Basic" ? ["Geo", "GRS"] : ["Geo"];
  if (typeof tier !== "string" || tiers.includes(tier)) return {};
  const summary = `expected tier to be one of [${tiers.join(" ")}], got ${tier}`;
  return { diagnostics: [{ severity: 1, summary, attribute: { steps: [{ attribute: "tier" }] } }] };
}

const handlers: { [C in keyof Calls]?: (request: Calls[C]["request"]) => object } = {
  Schema: () => ({
    provider: encoded({ block: { attributes: [attribute("tier")] } }),
    ephemerals: { toy_token: encoded(schema) },
    dataSources: { toy_lookup: encoded({ block: { attributes, deprecated: true } }) },
    resources: {
      toy_plain: encoded({ ...schema, version: 2 }),
      toy_crashing: encoded(schema),
      toy_hanging: encoded(schema),
      toy_demanding: encoded(schema),
      toy_blocks: encoded({ block: { attributes, blocks: [block("fatal"), block("harmless")] } }),
    },
  }),
  Validate: validate,
  ValidateData: validate,
  ValidateEphemeral: validate,
  ValidateProvider: validate,
  Plan: ({ type, prior, config }) => plan(type, decode(prior.msgpack) as State | null, decode(config.msgpack) as State),
};

const root = messages(version);
const encoded = (value: object) => root.lookupType("Schema").encode(value).finish();
const server = new Server();
for (const [call, handle] of Object.entries(handlers)) {
  server.register(
    methodPath(version, call as keyof Calls),
    ({ request }: ServerUnaryCall<never, object>, reply: sendUnaryData<object>) => reply(null, handle(request)),
    (value: object) => Buffer.from(root.lookupType(`${call}Response`).encode(value).finish()),
    (bytes) => root.lookupType(`${call}Request`).decode(bytes) as never,
    "unary",
  );
}
const socket = path.join(process.env.TMPDIR ?? "", "plugin.sock");
server.bindAsync(`unix:${socket}`, ServerCredentials.createInsecure(), () => {
  console.log(`1|${version}|unix|${socket}|grpc|`);
});
