// `jsonencode` and `jsondecode`.
import { type Node, parseTree } from "jsonc-parser";
import { checkJsonDepth, properties } from "../../json.js";
import { Trip } from "../../syntax.js";
import { exactNumber, known, nullValue, type Scalar, UNSURE, type Value } from "../../value.js";
import { exceed, fail, giveUp, spend, spendOnText } from "../limits.js";

/** As Go writes a string, with the characters that matter in HTML escaped. */
export function jsonString(string: string): string {
  spendOnText(string.length);
  // These two have had short escapes since Go 1.22.
  if (/[\b\f]/.test(string)) giveUp();
  const escape = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(string).replace(/[<>&\u2028\u2029]/g, escape);
}

export function jsonOf(value: Value): string {
  spend(1);
  if (value.is !== "known") return value.is === "null" ? "null" : giveUp(value);
  const { data } = value;
  if (typeof data === "string") return jsonString(data);
  if (typeof data !== "object") return value.type === UNSURE ? giveUp() : String(data);
  if (Array.isArray(data)) return `[${data.map(jsonOf).join()}]`;
  return `{${[...data].map(([key, member]) => `${jsonString(key)}:${jsonOf(member)}`).join()}}`;
}

export function fromJsonText(text: string): Value {
  spend(text.length / 8);
  try {
    checkJsonDepth(text);
    JSON.parse(text);
  } catch (error) {
    return error instanceof Trip ? exceed() : fail();
  }
  // The tree keeps how each number was spelled, and keys that repeat.
  const decode = (node: Node): Value => {
    spend(1);
    if (node.type === "null") return nullValue;
    if (node.type === "array") return known((node.children ?? []).map(decode));
    if (node.type === "number")
      return known(exactNumber(text.slice(node.offset, node.offset + node.length)) ?? giveUp());
    if (node.type !== "object") return known(node.value as Scalar);
    const members = new Map(properties(node).map(([name, , member]) => [name, decode(member)]));
    return members.size === node.children?.length ? known(members) : giveUp();
  };
  return decode(parseTree(text) ?? fail());
}
