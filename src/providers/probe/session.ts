// A provider that is started and configured again whenever a plan hook crashes it or hangs.
import { decode, encode } from "@msgpack/msgpack";
import { messageOf } from "../../common/errors.js";
import { startDeadEnd } from "./dead-end.js";
import { dummyConfiguration, dummySurroundings } from "./dummies.js";
import { build, layOut } from "./layout.js";
import { type Plugin, PluginLost, startPlugin } from "./plugin.js";
import { type Calls, firstError } from "./protocol.js";
import { readBlock } from "./schema.js";

export interface Limits {
  /** For each of starting, returning the schema and configuring. */
  startMs: number;
  /** For one plan. */
  planMs: number;
}

export interface PlanInput {
  prior: unknown;
  proposed: unknown;
  config: unknown;
}

export interface Plan {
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
  schema: Calls["Schema"]["response"];
  plan(type: string, input: PlanInput): Promise<Plan | Refusal>;
  validate(type: string, config: unknown): Promise<Calls["Validate"]["response"] | Refusal>;
  close(): Promise<void>;
}

const TERRAFORM_VERSION = "1.11.0";

export async function openSession(binary: string, providerType: string, limits: Limits): Promise<Session> {
  const deadEnd = await startDeadEnd();
  const start = (): Promise<Plugin> =>
    startPlugin(binary, dummySurroundings(providerType, deadEnd.host), limits.startMs);
  let plugin: Plugin | undefined;
  const close = async (): Promise<void> => {
    await plugin?.stop();
    deadEnd.close();
  };

  let schema: Session["schema"];
  try {
    plugin = await start();
    schema = await plugin.call("Schema", {}, limits.startMs);
    const error = firstError(schema.diagnostics);
    if (error) throw new Error(`the provider returned no schema: ${error}`);
  } catch (error) {
    await close();
    throw error;
  }

  let settings = dummyConfiguration(providerType, deadEnd.host);
  let configured = false;
  const ready = async (): Promise<Plugin> => {
    if (!plugin) {
      plugin = await start();
      // Providers that combine two SDKs learn from this call which of them serves a type.
      await plugin.call("Schema", {}, limits.startMs);
      configured = false;
    }
    if (settings && !configured) {
      configured = await configure(plugin, schema, settings, limits.startMs);
      if (!configured) {
        // Most plans work without it, but not in a process that is half configured.
        settings = undefined;
        await plugin.stop();
        plugin = undefined;
        return ready();
      }
    }
    return plugin;
  };

  const ask = async <T>(question: (running: Plugin) => Promise<T>): Promise<T | Refusal> => {
    const running = await ready();
    try {
      return await question(running);
    } catch (error) {
      if (!(error instanceof PluginLost)) return { error: messageOf(error) };
      plugin = undefined;
      return { error: error.message, lost: error.reason };
    }
  };
  return {
    schema,
    close,
    validate: (type, config) =>
      ask((running) => running.call("Validate", { type, config: encoded(config) }, limits.planMs)),
    plan: (type, { prior, proposed, config }) =>
      ask(async (running) => {
        const request = { type, prior: encoded(prior), proposed: encoded(proposed), config: encoded(config) };
        return readPlan(await running.call("Plan", request, limits.planMs));
      }),
  };
}

function readPlan({ planned, replace, legacy, diagnostics }: Calls["Plan"]["response"]): Plan | Refusal {
  const error = firstError(diagnostics);
  if (error !== undefined || !planned) return { error: error ?? "the provider returned no plan" };
  const paths = replace.map(({ steps }) => steps.flatMap(({ attribute }) => attribute || []).join("."));
  return { planned: decode(planned.msgpack), replace: paths, legacy };
}

function encoded(value: unknown): { msgpack: Uint8Array } {
  return { msgpack: encode(value) };
}

async function configure(
  plugin: Plugin,
  schema: Session["schema"],
  settings: Record<string, unknown>,
  timeoutMs: number,
): Promise<boolean> {
  const nodes = readBlock(schema.provider?.block);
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
