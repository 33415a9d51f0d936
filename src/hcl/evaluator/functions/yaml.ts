// `yamldecode`. The library finds the structure; what an unquoted scalar means is Terraform's own mix of YAML 1.1 and 1.2.
import type { Scalar } from "yaml";
import { asMap, asText, exactNumber, known, nullValue, type Value } from "../../value.js";
import { libraries } from "../libraries.js";
import { exceed, giveUp, MAX_VALUE_DEPTH, spend } from "../limits.js";

export function fromYamlText(text: string): Value {
  const yaml = libraries.yaml ?? giveUp();
  spend(text.length);
  // The two parsers differ on directives, tabs, control characters and the line ends of YAML 1.1.
  if (/^%|\t|\r(?!\n)|[^\P{Cc}\r\n]|[\u2028\u2029\ufeff]/mu.test(text)) giveUp();
  const document = yaml.parseDocument(text, { schema: "failsafe", uniqueKeys: false, prettyErrors: false });
  if (document.errors.some(({ code }) => code === "RESOURCE_EXHAUSTION")) exceed();
  if (document.errors.length || document.warnings.length || !document.contents) giveUp();

  const anchors = new Map<string, Value>();
  const decode = (node: unknown, depth: number): Value => {
    if (depth > MAX_VALUE_DEPTH) exceed();
    if (yaml.isAlias(node)) return anchors.get(node.source) ?? giveUp();
    if (!yaml.isNode(node) || node.tag) giveUp();
    if (node.anchor) anchors.delete(node.anchor);
    let value: Value;
    if (yaml.isSeq(node)) value = known(node.items.map((item) => decode(item, depth + 1)));
    else if (yaml.isMap(node)) {
      const entries = node.items.flatMap(({ key, value: member }): [string, Value][] => {
        const isMerge = yaml.isScalar(key) && key.type === "PLAIN" && key.value === "<<";
        if (!isMerge) return [[asText(decode(key, depth + 1)) ?? giveUp(), decode(member, depth + 1)]];
        const merged = asMap(decode(member, depth + 1)) ?? giveUp();
        spend(merged.size);
        return [...merged];
      });
      value = known(new Map(entries));
    } else value = scalar(node as Scalar<string>);
    if (node.anchor) anchors.set(node.anchor, value);
    return value;
  };
  return decode(document.contents, 0);
}

function scalar({ type, value }: Scalar<string>): Value {
  if (type !== "PLAIN") return known(value);
  if (/^(|~|null|Null|NULL)$/.test(value)) return nullValue;
  if (/^(y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE)$/.test(value)) return known(true);
  if (/^(n|N|no|No|NO|off|Off|OFF|false|False|FALSE)$/.test(value)) return known(false);
  if (/^-?(0|[1-9]\d*)(\.\d+)?$/.test(value)) return known(exactNumber(value) ?? giveUp());
  // Other spellings of numbers, and dates.
  return /^(<<|[-+]?(\.inf|\.nan|0[xob][\da-f_]+|(?=[\d.])[\d_]*(\.[\d_]*)?(e[-+]?\d+)?))$|^\d{4}-\d\d?-\d/i.test(value)
    ? giveUp()
    : known(value);
}
