// The members of a set, each once and in Terraform's order.
import { byBytes, extentOf, keyOf, membersOf, type Value } from "../value.js";
import { giveUp, spend } from "./limits.js";

/** Gives up unless it is certain which members are equal. */
export function withoutRepeats(members: Value[]): Value[] {
  if (members.length < 2) return members;
  const byKey = new Map<string, Value>();
  for (const member of members) {
    const { size, unknown, isUnsure } = extentOf(member);
    if (unknown || isUnsure) giveUp(unknown);
    spend(size);
    const key = keyOf(member);
    if (!byKey.has(key)) byKey.set(key, member);
  }
  return [...byKey.values()];
}

export function inSetOrder(members: Value[]): Value[] {
  const distinct = withoutRepeats(members);
  if (distinct.length < 2) return distinct;
  const ranked = distinct.flatMap((member) => {
    if (member.is !== "known") return [];
    return { member, rank: typeof member.data === "object" ? hashText(member) : member.data };
  });
  ranked.sort(({ rank: a }, { rank: b }) =>
    typeof a === "string" && typeof b === "string" ? byBytes(a, b) : Number(a) - Number(b),
  );
  return [...ranked.map(({ member }) => member), ...distinct.filter(({ is }) => is === "null")];
}

/** go-cty orders collections by the text that it hashes, in which strings and numbers are as Go prints them. */
function hashText(value: Value): string {
  if (value.is !== "known") return "~";
  const { data, type } = value;
  if (typeof data === "boolean") return data ? "T" : "F";
  if (typeof data === "number") return /^-?(?!0\.0000)[\d.]{1,10}$/.test(String(data)) ? String(data) : giveUp();
  if (typeof data === "string") return /^[ -~\n\r\t]*$/.test(data) ? JSON.stringify(data) : giveUp();
  if (type && data instanceof Map)
    return `{${[...data].map(([key, member]) => `${hashText({ is: "known", data: key })}:${hashText(member)};`).join("")}}`;
  const members = (membersOf(value) ?? []).map((member) => `${hashText(member)};`).join("");
  return type ? `[${members}]` : `<${members}>`;
}
