// What the rules on an upgrade's impact share.
import type { ProviderChange } from "../../changes/providers.js";
import { describePosition } from "../../hcl/source.js";
import { isRemote } from "../../terraform/remote-call.js";
import { inputBehind, setInput } from "./remote.js";
import type { RootDiff } from "../../changes/diff.js";
import type { Edit, Severity } from "../../common/result.js";
import { code, shorten } from "../../common/wording.js";
import type { DefaultValue } from "../../providers/facts/types.js";
import type { Impact } from "../../impact/types.js";
import { insertIntoBlock, isEditable, replaceRange } from "../../hcl/edits.js";
import { expressionOf } from "../../hcl/expression.js";
import { attributeOf, type Block } from "../../hcl/syntax.js";
import { typeOf } from "../../terraform/provider-address.js";
import type { Context, Hit } from "../rule.js";

export const IGNORED_BY_OVERRIDE = "An override file changes this block, so the setting is lost without an error";

export interface Impacted extends Impact {
  change: ProviderChange;
  /** "azurerm 2.88.0". */
  target: string;
  from: string;
  /** The argument's path in backticks, or the type for an impact on all of it. */
  name: string;
  /** Sentences to add: where the deciding value comes from, and where the facts are not for these very versions. */
  caveat: string;
  hit: Omit<Hit, "title" | "problem" | "remedy">;
}

export function impactsOf({ providers }: RootDiff, { evidence }: Context): Impacted[] {
  return providers.flatMap((change) => {
    const report = evidence.upgrades.get(change)?.report;
    return (report?.impacts ?? []).map((impact) => {
      const { at, use, address, localAddress, path, between, doubt } = impact;
      const argument = path.join(".") || undefined;
      // What may have happened somewhere among several minors is most unlikely to have happened in one patch.
      const severity: Severity | undefined =
        between && change.move === "patch" ? "notice" : (between ?? doubt) ? "warning" : undefined;
      const span = between && `between ${between[0]} and ${between[1]}, the nearest versions probed`;
      // A local module's first call keeps the identity that it had when a module was judged once.
      const subject = `${use.isFirst && !use.remote ? localAddress : address} ${argument ?? ""}`;
      return {
        ...impact,
        change,
        target: `${typeOf(change.address)} ${report?.to}`,
        from: impact.worksOn ?? report?.from ?? "",
        name: code(argument ?? localAddress.slice(0, localAddress.lastIndexOf("."))),
        caveat: originOf(impact) + (span ? ` This changed ${span}, so it may not be part of this upgrade.` : ""),
        hit: { at, subject, provider: change.address, address, argument, severity, call: use.remote },
      };
    });
  });
}

function originOf({ origin, doubt, at }: Impact): string {
  const place = origin && describePosition(origin);
  if (!place) return "";
  if (doubt === "instances") return ` Whether it exists depends on ${code(place)}, which is not known here.`;
  if (doubt === "value") return ` That rests on ${code(place)}, which is not known here and may be null.`;
  return place === describePosition(at) ? "" : ` The value comes from ${code(place)}.`;
}

/** How to give an unset argument a value: in its block, or through the input that it takes. Undefined if neither can be done. */
export function howToSet({ use, path }: Impact, holder: Block, value: DefaultValue): string | undefined {
  const attribute = attributeOf(holder, path.at(-1) ?? "");
  const input = inputBehind(use, attribute);
  if (input) return setInput(input, toHcl(value));
  return isRemote(holder) ? undefined : code(assignment(path, value));
}

function toHcl(value: DefaultValue): string {
  return JSON.stringify(value).replace(/([$%])\{/g, "$1$1{");
}

export function showDefault(value: DefaultValue | null): string {
  return value === null ? "none" : code(shorten(typeof value === "string" && value ? value : toHcl(value), 80));
}

function assignment(path: string[], value: DefaultValue): string {
  return `${path.at(-1)} = ${toHcl(value)}`;
}

/** Writes a value into the block, in place of a `null` if one is there. */
export function setArgument(holder: Block, path: string[], value: DefaultValue): Edit[] {
  if (!isEditable(holder.source) || typeof value === "object") return [];
  const existing = attributeOf(holder, path.at(-1) ?? "");
  if (!existing) return [insertIntoBlock(holder, [assignment(path, value)])];
  const { kind, start, end } = expressionOf(existing);
  // An expression that comes out null here may give other instances a value.
  return kind === "literal" && isEditable(existing.source)
    ? [replaceRange(existing.source, start, end, toHcl(value))]
    : [];
}
