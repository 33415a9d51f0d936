// What the rules on an upgrade's impact share.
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

export interface Impacted extends Impact {
  /** "azurerm 2.88.0". */
  target: string;
  from: string;
  /** The argument's path in backticks, or the type for an impact on all of it. */
  name: string;
  /** A sentence to add where the facts are not for these very versions. */
  caveat: string;
  hit: Omit<Hit, "title" | "problem" | "remedy">;
}

export function impactsOf({ providers }: RootDiff, { evidence }: Context): Impacted[] {
  return providers.flatMap((change) => {
    const report = evidence.impacts.get(change);
    return (report?.impacts ?? []).map((impact) => {
      const { at, address, localAddress, path, between, doubt } = impact;
      const argument = path.join(".") || undefined;
      // What may have happened somewhere among several minors is most unlikely to have happened in one patch.
      const severity: Severity | undefined =
        between && change.move === "patch" ? "notice" : (between ?? doubt) ? "warning" : undefined;
      return {
        ...impact,
        target: `${typeOf(change.address)} ${report?.to}`,
        from: impact.worksOn ?? report?.from ?? "",
        name: code(argument ?? localAddress.slice(0, localAddress.lastIndexOf("."))),
        caveat: between
          ? ` This changed between ${between[0]} and ${between[1]}, the nearest versions probed, so it may not be part of this upgrade.`
          : "",
        hit: {
          at,
          subject: `${localAddress} ${argument ?? ""}`,
          provider: change.address,
          address,
          argument,
          severity,
        },
      };
    });
  });
}

function toHcl(value: DefaultValue): string {
  return JSON.stringify(value).replace(/([$%])\{/g, "$1$1{");
}

export function showDefault(value: DefaultValue | null): string {
  return value === null ? "none" : code(shorten(typeof value === "string" && value ? value : toHcl(value), 80));
}

export function assignment(path: string[], value: DefaultValue): string {
  return `${path.at(-1)} = ${toHcl(value)}`;
}

/** Writes a value into the block, in place of a `null` if one is there. */
export function setArgument(holder: Block, path: string[], value: DefaultValue): Edit[] {
  if (!isEditable(holder.source) || typeof value === "object") return [];
  const existing = attributeOf(holder, path.at(-1) ?? "");
  if (!existing) return [insertIntoBlock(holder, [assignment(path, value)])];
  const { start, end } = expressionOf(existing);
  return [replaceRange(existing.source, start, end, toHcl(value))];
}
