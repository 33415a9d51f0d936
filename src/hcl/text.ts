// Configuration as text that can be compared between the two sides.
import type { Attribute, Body } from "./syntax.js";

export function textOfAttribute(attribute: Attribute | undefined): string | undefined {
  return attribute?.source.text.slice(attribute.valueStart, attribute.end).replace(/\s+/g, " ").trim();
}

/** The same after reformatting, new comments, reordered arguments or a move to another file. */
export function textOfBody(body: Body | undefined): string | undefined {
  if (!body) return undefined;
  const attributes = body.attributes.map((attribute) => `${attribute.name}=${textOfAttribute(attribute)}`).sort();
  return [
    ...attributes,
    ...body.blocks.map((block) => `${[block.type, ...block.labels].join(".")}{${textOfBody(block)}}`),
  ].join("\n");
}
