import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { STRING, UNSURE } from "../../value.js";
import { fail } from "../limits.js";
import { type Builtin, type Builtins, text } from "./arguments.js";
import { fromJsonText, jsonOf } from "./json.js";
import { fromYamlText } from "./yaml.js";

export function encodingFunctions(): Builtins {
  const hash = (algorithm: string, encoding: "hex" | "base64"): Builtin => [
    STRING,
    (string) => createHash(algorithm).update(text(string)).digest(encoding),
  ];
  return {
    base64decode: [STRING, (string) => fromBase64(text(string).replace(/[\r\n]/g, ""))],
    base64encode: [STRING, (string) => Buffer.from(text(string)).toString("base64")],
    base64sha256: hash("sha256", "base64"),
    base64sha512: hash("sha512", "base64"),
    jsondecode: [UNSURE, (string) => fromJsonText(text(string))],
    jsonencode: [STRING, (value) => jsonOf(value)],
    md5: hash("md5", "hex"),
    sha1: hash("sha1", "hex"),
    sha256: hash("sha256", "hex"),
    sha512: hash("sha512", "hex"),
    urlencode: [STRING, (string) => queryEscape(text(string))],
    yamldecode: [UNSURE, (string) => fromYamlText(text(string))],
  };
}

/** Node skips what is not Base64, where Terraform refuses it. */
function fromBase64(encoded: string): string {
  const bytes = Buffer.from(encoded, "base64");
  return encoded.length % 4 || !/^[A-Za-z\d+/]*={0,2}$/.test(encoded) || !isUtf8(bytes) ? fail() : bytes.toString();
}

function queryEscape(string: string): string {
  return new URLSearchParams({ "": string }).toString().slice(1).replaceAll("*", "%2A").replaceAll("%7E", "~");
}
