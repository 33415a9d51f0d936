// Terraform allows bytes that are not UTF-8 in comments. They are kept as lone surrogates, so that writing an edited
// file back changes none of them.
import { isUtf8 } from "node:buffer";

const ESCAPE = 0xdc00;

export function decode(bytes: Buffer): string {
  const text = bytes.toString();
  if (!text.includes("\ufffd") || isUtf8(bytes)) return text;
  return bytes.toString("latin1").replace(/[\x80-\xff]+/g, (run) => {
    const raw = Buffer.from(run, "latin1");
    return isUtf8(raw) ? raw.toString() : Array.from(raw, (byte) => String.fromCharCode(ESCAPE + byte)).join("");
  });
}

export function encode(text: string): Buffer {
  const parts = text.split(/([\udc80-\udcff])/u);
  return Buffer.concat(
    parts.map((part, index) => (index % 2 ? Buffer.of(part.charCodeAt(0) - ESCAPE) : Buffer.from(part))),
  );
}

/** Whether decoded text came from UTF-16, with or without a byte order mark. */
export function isUtf16(text: string): boolean {
  return /^(\udcff\udcfe|\udcfe\udcff)/u.test(text) || text[0] === "\0" || text[1] === "\0";
}
