// A Terraform Stack's files, read as the module that they resemble: each component is a call.
import { nameOf } from "../common/paths.js";
import { expressionOf } from "../hcl/expression.js";
import { asBlocks, properties } from "../hcl/json.js";
import { type Attribute, attributeOf, type Block, blocksOf } from "../hcl/syntax.js";
import { isComponents } from "./file-names.js";

export function asModuleBlocks(blocks: Block[]): Block[] {
  return blocks.flatMap((block): Block | never[] => {
    switch (block.type) {
      case "required_providers":
        return { ...block, type: "terraform", attributes: [], blocks: [block] };
      case "provider": {
        const inJson = attributeOf(block, "config");
        const [config] = inJson ? asBlocks(inJson) : blocksOf(block, "config");
        const { attributes = [], blocks: nested = [] } = config ?? {};
        return { ...block, labels: block.labels.slice(0, 1), attributes, blocks: nested };
      }
      case "component":
      case "stack":
        return { ...block, type: "module", attributes: block.attributes.flatMap(spreadInputs) };
      default:
        return ["variable", "locals", "output"].includes(block.type) ? block : [];
    }
  });
}

/** A component's call still holds `inputs` only where they are not written out as an object. */
export function hasOpaqueInputs(call: Block): boolean {
  return isComponents(nameOf(call.source.path)) && attributeOf(call, "inputs") !== undefined;
}

function spreadInputs(attribute: Attribute): Attribute[] {
  const object = expressionOf(attribute);
  if (attribute.name !== "inputs" || object.kind !== "object") return [attribute];
  const { source, json } = attribute;
  const members = json ? properties(json) : [];
  const inputs = object.entries.flatMap(({ key, value }, index): Attribute[] => {
    // The value's own range would leave out parentheses around it.
    const valueStart = key.end + (/^\s*[=:]\s*/.exec(source.text.slice(key.end, value.start))?.[0].length ?? 0);
    return key.kind === "literal"
      ? [{ source, start: key.start, name: String(key.value), valueStart, end: value.end, json: members[index]?.[2] }]
      : [];
  });
  return inputs.length === object.entries.length ? inputs : [attribute];
}
