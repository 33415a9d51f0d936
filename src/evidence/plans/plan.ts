import { groupBy, unique } from "../../common/collections.js";
import { asList, asText, isObject, textsIn, type JsonObject } from "../../net/json.js";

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
const DELIBERATE = /^(?:replace_(?:because_tainted|by_request|by_triggers)|delete_because_no_)/;

/** Undefined if the document's changes are malformed. */
export function planOf(document: JsonObject): Plan | undefined {
  const changes = asList(document.resource_changes ?? []);
  if (!changes) return undefined;
  const losses: Omit<Loss, "instances">[] = [];
  const deliberate: string[] = [];
  for (const resource of changes) {
    if (!isObject(resource) || !isObject(resource.change)) return undefined;
    const { change } = resource;
    const address = asText(resource.address)?.replace(/\[(?:\d+|"(?:[^"\\]|\\.)*")\]/g, "");
    const actions = textsIn(change.actions);
    if (!address || !actions.length) return undefined;
    if (!actions.includes("delete") || resource.mode === "data" || resource.deposed) continue;
    if (DELIBERATE.test(asText(resource.action_reason) ?? "")) {
      deliberate.push(address);
      continue;
    }
    losses.push({
      address,
      provider: (asText(resource.provider_name) ?? "").toLowerCase().replace(/^([\w-]+)\.[\w-]+$/, "$1"),
      action: actions.includes("create") ? "replace" : "destroy",
      arguments: (asList(change.replace_paths) ?? []).map((path) => argumentOf(asList(path) ?? [])).filter(Boolean),
    });
  }
  return {
    losses: [...groupBy(losses, ({ address, action }) => `${action} ${address}`).values()].map((group) => ({
      ...group[0],
      instances: group.length,
      arguments: unique(group.flatMap((loss) => loss.arguments)),
    })),
    deliberate: unique(deliberate),
    incomplete: document.errored === true || document.complete === false,
  };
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
