import type { Node } from "jsonc-parser";
import type { Position } from "./source.js";

export const MAX_DEPTH = 200;

export interface Attribute extends Position {
  name: string;
  valueStart: number;
  end: number;
  /** In a JSON file, the value. Only a schema can tell whether it stands for blocks. */
  json?: Node;
  /** Its JSON strings are no templates, as in a variables file or a variable's default. */
  isVerbatim?: true;
}

export interface Body {
  attributes: Attribute[];
  blocks: Block[];
}

export interface Block extends Position, Body {
  type: string;
  labels: string[];
  /** Just past the opening brace. */
  bodyStart: number;
  /** Just past the closing brace. */
  end: number;
  /** An override file is merged into it. Both engines then pass over whatever they do not know at its top level. */
  isOverridden?: true;
}

/** Why a file could not be read to its end. */
export interface Fault extends Position {
  problem: string;
  remedy: string;
  /** The cause is beyond doubt. Otherwise hcl2json has the last word. */
  certain: boolean;
  isConflict?: true;
}

/** What was understood of a file. With a fault, that is all that came before it. */
export interface ParsedFile extends Body {
  fault?: Fault;
  /** Where syntax that only Terraform 0.11 accepts first appears. */
  legacyAt?: number;
  /** It holds syntax that Terraform 0.11 does not accept. */
  modern: boolean;
}

export function attributeOf(body: Body, name: string): Attribute | undefined {
  return body.attributes.find((attribute) => attribute.name === name);
}

export function blocksOf(body: Body, type: string): Block[] {
  return body.blocks.filter((block) => block.type === type);
}

/** Stops a reader at an offset. */
export class Trip extends Error {
  constructor(
    readonly offset: number,
    message: string,
    readonly tooDeep = false,
  ) {
    super(message);
  }
}

export function checkDepth(depth: number, offset: number): void {
  if (depth > MAX_DEPTH) throw new Trip(offset, `It is nested more than ${MAX_DEPTH} deep, which is the limit.`, true);
}
