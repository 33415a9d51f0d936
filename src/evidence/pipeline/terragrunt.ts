import { type Attribute, attributeOf, blocksOf } from "../../hcl/syntax.js";
import type { Root } from "../../terraform/repository.js";
import type { LockBypass } from "./types.js";

const FLAG = /"--?upgrade(?:=true)?"/;
const VARIABLE = /TF_CLI_ARGS_init"?\s*[=:]\s*"(?:[^"\n]*\s)?--?upgrade(?:=true)?[\s"]/;

/** Terragrunt runs `init` before any apply that needs it, with the unit's `extra_arguments`. */
export function unitBypasses({ unit, lock }: Root): LockBypass[] {
  if (!lock || !unit?.files.some(({ source }) => source.text.includes("-upgrade"))) return [];
  const blocks = unit.files
    .flatMap(({ body }) => blocksOf(body, "terraform"))
    .flatMap((block) => blocksOf(block, "extra_arguments"));
  // A unit's block replaces an included one of the same name.
  return [...new Map(blocks.map((block) => [block.labels[0] ?? "", block]))].flatMap(([job, block]): LockBypass[] => {
    const commands = textOf(attributeOf(block, "commands"));
    if (commands.startsWith("[") && !commands.includes('"init"')) return [];
    return Object.entries({ arguments: FLAG, env_vars: VARIABLE }).flatMap(([name, pattern]): LockBypass[] => {
      const attribute = attributeOf(block, name);
      const text = textOf(attribute);
      // A conditional upgrades only on request.
      const offset = text.includes("?") ? -1 : text.search(pattern);
      if (!attribute || offset < 0) return [];
      return [{ kind: "upgrade", job, at: { source: attribute.source, start: attribute.valueStart + offset } }];
    });
  });
}

/** As it is written, with its comments blanked. */
function textOf(attribute: Attribute | undefined): string {
  const text = attribute?.source.text.slice(attribute.valueStart, attribute.end) ?? "";
  return text.replace(/(?<=^|[\s,[])(?:#|\/\/).*/g, (comment) => " ".repeat(comment.length));
}
