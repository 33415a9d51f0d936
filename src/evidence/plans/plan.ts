import { asList, asText, isObject, textsIn, type JsonObject } from "../../net/json.js";
import type { JsonPick } from "./skim.js";

/** All that is kept of a plan. It holds names from the configuration and the schema, and never a value. */
export interface Plan {
  losses: Loss[];
  /** The addresses of resources that go for a reason that no provider version is to blame for. */
  deliberate: string[];
  /** Planning failed, or covered only part of the configuration. */
  incomplete: boolean;
}

/** Instances of one resource that the plan replaces, or destroys. */
export interface Loss {
  /** Without instance keys, which are values: `module.dns.aws_route53_record.api`. */
  address: string;
  /** A full address, or before Terraform 0.13 a local name, without its alias. */
  provider: string;
  action: "replace" | "destroy";
  instances: number;
  /** What forces the replacement, such as `network_profile.outbound_type`. */
  arguments: string[];
}

/** Somebody asked for these, or an earlier apply failed. */
const DELIBERATE = /^(?:replace_(?:because_tainted|by_request|by_triggers)|delete_because_(?:no_|enabled_false))/;

const named = (...names: string[]): Record<string, JsonPick> => Object.fromEntries(names.map((name) => [name, {}]));

/** Sums a plan up one resource at a time. */
export class PlanTally {
  /** A resource change was not as the engines write them. */
  isMalformed = false;
  /** How many addresses and arguments it holds. */
  size = 0;
  private readonly losses = new Map<string, Loss>();
  private readonly deliberate = new Set<string>();
  /** Objects of the prior state, less those that the plan says something about. */
  private unplanned = 0;

  /** The parts of the document that it needs, and those that tell a plan from other output. */
  picks(): JsonPick {
    const change = { keys: { actions: { items: {} }, replace_paths: { items: { items: {} } } } };
    const resourceChange: JsonPick = {
      keys: { ...named("address", "mode", "deposed", "provider_name", "action_reason"), change },
      take: (resource) => this.add(resource),
    };
    const stateObject: JsonPick = {
      keys: named("mode", "deposed_key"),
      take: (object) =>
        (this.unplanned += Number(isObject(object) && object.mode === "managed" && !object.deposed_key)),
    };
    const children: JsonPick = {};
    const module = (children.items = {
      keys: { resources: { items: stateObject }, child_modules: children },
      take: () => {},
    });
    return {
      keys: {
        ...named("format_version", "planned_values", "errored", "complete", "@level", "lineage", "values"),
        resource_changes: { items: resourceChange },
        prior_state: { keys: { values: { keys: { root_module: module } } } },
      },
    };
  }

  planOf({ errored, complete }: JsonObject): Plan {
    // OpenTofu, and Terraform before 1.8, write no `complete`. A whole plan has a change, if only a no-op, for every object.
    const isPartial = typeof complete === "boolean" ? !complete : this.unplanned > 0;
    return {
      losses: [...this.losses.values()],
      deliberate: [...this.deliberate],
      incomplete: errored === true || isPartial,
    };
  }

  private add(resource: unknown): void {
    if (!isObject(resource) || !isObject(resource.change)) return void (this.isMalformed = true);
    const { change } = resource;
    const actions = textsIn(change.actions);
    if (!asText(resource.address) || !actions.length) return void (this.isMalformed = true);
    if (resource.mode === "data" || resource.mode === "ephemeral" || resource.deposed) return;
    if (actions.join() !== "create") this.unplanned--;
    // With `destroy = false`, the old object of a replacement is forgotten.
    const isReplaced = actions.includes("create") && (actions.includes("delete") || actions.includes("forget"));
    if (!isReplaced && !actions.includes("delete")) return;

    const address = String(resource.address).replace(/\[(?:\d+|"[^"\\]*(?:\\.[^"\\]*)*")\]/g, "");
    if (DELIBERATE.test(asText(resource.action_reason) ?? "")) {
      if (!this.deliberate.has(address)) this.deliberate.add(this.keep(address));
      return;
    }
    const action = isReplaced ? "replace" : "destroy";
    const key = `${action} ${address}`;
    let loss = this.losses.get(key);
    if (!loss) {
      const provider = (asText(resource.provider_name) ?? "").toLowerCase().replace(/^([\w-]+)\.[\w-]+$/, "$1");
      loss = this.keep<Loss>({ address, provider, action, instances: 0, arguments: [] });
      this.losses.set(structuredClone(key), loss);
    }
    loss.instances++;
    for (const path of asList(change.replace_paths) ?? []) {
      const name = argumentOf(asList(path) ?? []);
      if (name && !loss.arguments.includes(name)) loss.arguments.push(this.keep(name));
    }
  }

  /** A piece of a string holds all of that string in memory, and a copy does not. */
  private keep<T>(value: T): T {
    this.size++;
    return structuredClone(value);
  }
}

/** A name is certain to be the schema's only at the start or after a list index; elsewhere it may be a map's key. */
function argumentOf(path: unknown[]): string {
  const names: string[] = [];
  for (const [index, step] of path.entries()) {
    if (typeof step === "number") continue;
    if (typeof step !== "string" || !/^[a-z_][a-z0-9_]*$/.test(step) || typeof path[index - 1] === "string") break;
    names.push(step);
  }
  return names.join(".");
}
