import type { Attribute } from "../hcl/syntax.js";
import { isRemote } from "../terraform/remote-call.js";
import { inputBehind, otherVersion } from "./support/remote.js";
import { code, count, listOf, shorten } from "../common/wording.js";
import type { Objection } from "../impact/types.js";
import type { ChangeRule, Context } from "./rule.js";
import { IGNORED_BY_OVERRIDE, type Impacted, impactsOf } from "./support/impacts.js";

export const upgradeBreaks: ChangeRule = function* (diff, context) {
  for (const impact of impactsOf(diff, context)) {
    const { effect, address, target, from, caveat, doubt, between, isIgnored, hit } = impact;
    if (effect.kind === "default" || effect.kind === "deprecated") continue;
    const [what, remedy] = describe(effect, impact);
    yield {
      ...hit,
      // Each line that refers to a lost attribute needs its own edit, apart from the line that sets it.
      subject: effect.kind.startsWith("reference") ? `${hit.subject} reference` : hit.subject,
      severity: hit.severity ?? (isIgnored ? "warning" : undefined),
      title: `${code(address)} ${(between ?? doubt ?? isIgnored) ? "may break" : "breaks"} on ${target}`,
      problem: `${code(address)} works on ${from}, but in ${target} ${what}.${isIgnored ? ` ${IGNORED_BY_OVERRIDE}.` : ""}${caveat}`,
      remedy: isRemote(impact.at) ? remoteRemedy(effect, impact, context) : remedy,
    };
  }
};

/** A value that the call passes in can be changed there. Anything else takes another version of the module. */
function remoteRemedy(effect: Objection, { use, change, origin, at, path }: Impacted, context: Context): string {
  const isOfValue = ["value", "value-shape", "refused", "required"].includes(effect.kind);
  const input = isOfValue && "valueStart" in at ? inputBehind(use, at as Attribute) : undefined;
  const choices = effect.kind === "value" ? `, to one of ${listOf(effect.accepted.map(code), 8)}` : "";
  if (input) return `Change the input ${code(input.name)}${input.of ? ` of ${code(input.of)}` : ""}${choices}.`;
  if (isOfValue && origin && !isRemote(origin))
    return `Change the value that the call passes for ${code(path.join("."))}${choices}.`;
  return use.remote ? otherVersion(use.remote, change.address, context) : "Hold the provider back.";
}

function describe(rejection: Objection, { name, path, doubt }: Impacted): [what: string, remedy: string] {
  const last = path.at(-1) ?? "";
  switch (rejection.kind) {
    case "type-removed":
      return [
        `the type ${name} is gone`,
        "Move to the successor that the upgrade guide names. For a resource, take it out of the state before upgrading, and import it as the new type.",
      ];
    case "removed":
      return [
        `${name} is gone`,
        rejection.successor
          ? `Remove it. ${code(rejection.successor)} may be its successor; the upgrade guide will say.`
          : "Remove it, and look in the upgrade guide for its successor.",
      ];
    case "read-only":
      return [
        `${name} is read-only`,
        "Remove it. The upgrade guide says where it is set now, often in a resource of its own.",
      ];
    case "now-block":
      return [
        `${name} is a block, not an argument`,
        `Write each element as ${code(`${last} { … }`)}, and leave it out for none.`,
      ];
    case "now-argument":
      return [
        `${name} is an argument, not a block`,
        `Write it as ${code(`${last} = …`)}, with a ${code("for")} expression in place of ${code("dynamic")}.`,
      ];
    case "required":
      if (rejection.isBlock) return [`a ${name} block is required`, `Add ${code(`${last} { … }`)}.`];
      return [
        `${name} is required`,
        `Set ${code(last)}${doubt === "environment" ? ", unless an environment variable supplies it" : " to the value that is in effect today"}.`,
      ];
    case "too-many":
      return [`there may be at most ${count(rejection.most, `${name} block`)}`, "Merge them, or remove this one."];
    case "value":
      return [
        `${name} does not take ${code(`"${shorten(rejection.value, 60)}"`)}`,
        `Use one of ${listOf(rejection.accepted.map(code), 8)}.`,
      ];
    case "refused":
      return [
        `it is rejected: "${rejection.message.replace(/\.$/, "")}"`,
        `Change ${path.length ? [name, ...rejection.others.map(code)].slice(0, 4).join(" or ") : "the block"} so that it passes.`,
      ];
    case "value-shape":
      return [
        `${name} takes a value of type ${rejection.shape}`,
        doubt ? "Check that this expression gives one." : "Rewrite the value as one.",
      ];
    case "reference-removed":
      return [
        `it has no attribute ${name}, which this line reads`,
        "Read the successor that the upgrade guide names, or remove the reference.",
      ];
    case "reference-shape":
      if (rejection.shape === "set")
        return [
          `${name} is a set, which has no index`,
          `Wrap it in ${code("tolist()")} or ${code("one()")}; a set keeps no order.`,
        ];
      return [
        `${name} has the type ${rejection.shape}, which cannot be read this way`,
        "Add or remove the index to match.",
      ];
  }
}
