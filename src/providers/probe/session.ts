// A provider that is started and configured again whenever a plan hook crashes it or hangs.
import { decode, encode } from "@msgpack/msgpack";
import { messageOf } from "../../common/errors.js";
import type { TypeKey } from "../facts/types.js";
import { startDeadEnd } from "./dead-end.js";
import { dummyConfiguration, dummySurroundings } from "./dummies.js";
import { build, layOut } from "./layout.js";
import { type Plugin, PluginLost, startPlugin } from "./plugin.js";
import {
  type Calls,
  dottedPath,
  firstError,
  type PluginDiagnostic,
  objectionsIn,
  type WireSchema,
} from "./protocol.js";
import { readBlock } from "./schema.js";

export interface Limits {
  /** For each of starting, returning the schema and configuring. */
  startMs: number;
  /** For one plan or validation. */
  planMs: number;
  /** Near this, Go collects garbage as often as it must. Without it, the AWS provider takes gigabytes and less time. */
  memoryMiB?: number;
  /** Ends the provider, and with it the session. */
  deadline?: AbortSignal;
}

export interface PlanInput {
  prior: unknown;
  proposed: unknown;
  config: unknown;
}

export interface ProviderPlan {
  planned: unknown;
  /** Dotted paths, without indexes, whose change replaces the resource. */
  replace: string[];
  /** The resource is built on the legacy SDK, which cannot tell null from empty. */
  legacy: boolean;
}

export interface Refusal {
  error: string;
  lost?: PluginLost["reason"];
}

export interface Session {
  /** Every type of the provider, sorted. */
  keys: TypeKey[];
  schemaOf(key: TypeKey): WireSchema | undefined;
  plan(type: string, input: PlanInput): Promise<ProviderPlan | Refusal>;
  /** The provider is configured only once a plan needs it, and never with what is validated. */
  validate(key: TypeKey, config: unknown): Promise<PluginDiagnostic[] | Refusal>;
  close(): Promise<void>;
}

const TERRAFORM_VERSION = "1.11.0";
/** Configuration may nest 200 deep, and a block takes two levels. */
const MAX_DEPTH = 500;
const VALIDATIONS = {
  resource: "Validate",
  data: "ValidateData",
  ephemeral: "ValidateEphemeral",
  provider: "ValidateProvider",
} as const;

export async function openSession(binary: string, providerType: string, limits: Limits): Promise<Session> {
  const deadEnd = await startDeadEnd();
  const surroundings = dummySurroundings(providerType, deadEnd);
  if (limits.memoryMiB) surroundings.env.GOMEMLIMIT = `${limits.memoryMiB}MiB`;
  const start = (): Promise<Plugin> => startPlugin(binary, surroundings, limits.startMs, limits.deadline);
  let plugin: Plugin | undefined;
  const close = async (): Promise<void> => {
    await plugin?.stop();
    deadEnd.close();
  };

  let schemas: Map<TypeKey, Uint8Array>;
  try {
    plugin = await start();
    const schema = await plugin.call("Schema", {}, limits.startMs);
    const error = firstError(schema.diagnostics);
    if (error) throw new Error(`the provider returned no schema: ${error}`);
    schemas = schemasByKey(schema);
  } catch (error) {
    await close();
    throw error;
  }

  const { decodeSchema } = plugin;
  const schemaOf = (key: TypeKey): WireSchema | undefined => {
    const bytes = schemas.get(key);
    return bytes && decodeSchema(bytes);
  };

  let settings = dummyConfiguration(providerType, deadEnd.host);
  let configured = false;
  const ready = async (forPlan: boolean): Promise<Plugin> => {
    if (!plugin) {
      plugin = await start();
      // Providers that combine two SDKs learn from this call which of them serves a type.
      await plugin.call("Schema", {}, limits.startMs);
      configured = false;
    }
    if (forPlan && settings && !configured) {
      configured = await configure(plugin, schemaOf("provider"), settings, limits.startMs);
      if (!configured) {
        // Most plans work without it, but not in a process that is half configured.
        settings = undefined;
        await plugin.stop();
        plugin = undefined;
        return ready(forPlan);
      }
    }
    return plugin;
  };

  const ask = async <T>(forPlan: boolean, question: (running: Plugin) => Promise<T>): Promise<T | Refusal> => {
    const running = await ready(forPlan);
    try {
      return await question(running);
    } catch (error) {
      limits.deadline?.throwIfAborted();
      if (!(error instanceof PluginLost)) return { error: messageOf(error) };
      plugin = undefined;
      return { error: error.message, lost: error.reason };
    }
  };
  return {
    keys: [...schemas.keys()].sort(),
    schemaOf,
    close,
    validate: (key, config) =>
      ask(false, async (running) => {
        const [mode, type = ""] = key.split(".") as [keyof typeof VALIDATIONS, string?];
        const request = { type, config: encoded(config), client: { allowsWriteOnly: true } };
        return objectionsIn((await running.call(VALIDATIONS[mode], request, limits.planMs)).diagnostics);
      }),
    plan: (type, { prior, proposed, config }) =>
      ask(true, async (running) => {
        const request = { type, prior: encoded(prior), proposed: encoded(proposed), config: encoded(config) };
        return readPlan(await running.call("Plan", request, limits.planMs));
      }),
  };
}

function schemasByKey({
  provider,
  resources,
  dataSources,
  ephemerals,
}: Calls["Schema"]["response"]): Map<TypeKey, Uint8Array> {
  const schemas = new Map<TypeKey, Uint8Array>([["provider", Uint8Array.from(provider)]]);
  for (const [name, schema] of Object.entries(resources)) schemas.set(`resource.${name}`, schema);
  for (const [name, schema] of Object.entries(dataSources)) schemas.set(`data.${name}`, schema);
  for (const [name, schema] of Object.entries(ephemerals)) schemas.set(`ephemeral.${name}`, schema);
  return schemas;
}

function readPlan({ planned, replace, legacy, diagnostics }: Calls["Plan"]["response"]): ProviderPlan | Refusal {
  const error = firstError(diagnostics);
  if (error !== undefined || !planned) return { error: error ?? "the provider returned no plan" };
  return { planned: decode(planned.msgpack), replace: replace.map(dottedPath), legacy };
}

function encoded(value: unknown): { msgpack: Uint8Array } {
  return { msgpack: encode(value, { maxDepth: MAX_DEPTH }) };
}

async function configure(
  plugin: Plugin,
  schema: WireSchema | undefined,
  settings: Record<string, unknown>,
  timeoutMs: number,
): Promise<boolean> {
  const nodes = readBlock(schema?.block);
  const blocks = nodes.filter(({ name, children }) => children && name in settings);
  const layout = layOut(nodes, blocks, 1);
  const values = new Map(
    layout.leaves.map(({ node, path }) => {
      const value = settings[path];
      // Some switches are strings in later versions, to tell unset from false.
      return [node, typeof value === "boolean" && node.type === "string" ? String(value) : value];
    }),
  );
  const request = { terraformVersion: TERRAFORM_VERSION, config: encoded(build(layout, values)) };
  return plugin.call("Configure", request, timeoutMs).then(
    ({ diagnostics }) => firstError(diagnostics) === undefined,
    () => false,
  );
}
