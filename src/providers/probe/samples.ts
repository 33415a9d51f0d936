// Values to plan with, and the test for results that merely echo them.
import { ExtData } from "@msgpack/msgpack";
import { elementOf, type WireType } from "./schema.js";

/** In every invented string, so that a value made from one is recognised. */
export const MARKER = "tflockguard";
/** The AWS provider accepts only real regions, so this one stands in for the marker. */
export const DUMMY_AWS_REGION = "ca-central-1";

/** "Known after apply", as the protocol writes it. */
export const UNKNOWN = new ExtData(0, new Uint8Array([0]));

const DAY_MS = 24 * 60 * 60 * 1000;

/** One of two different values for an argument. */
export function sample(name: string, type: WireType, variant: 1 | 2): unknown {
  if (type === "string") return sampleText(name, variant);
  if (type === "number") return variant;
  if (type === "bool") return variant === 2;
  if (type === "dynamic") return [Buffer.from('"string"'), sampleText(name, variant)];
  if (type[0] === "tuple") return type[1].map((item) => sample(name, item, variant));
  if (type[0] === "object") {
    return Object.fromEntries(Object.entries(type[1]).map(([key, item]) => [key, sample(key, item, variant)]));
  }
  const element = sample(name, elementOf(type) ?? "string", variant);
  return type[0] === "map" ? { [MARKER]: element } : [element];
}

/** Plan hooks parse some strings, and these are the commonest forms. */
function sampleText(name: string, variant: number): string {
  const word = `${MARKER}${variant}`;
  if (/(^|_)arns?$/.test(name)) return `arn:aws:iam::123456789012:role/${word}`;
  if (/(^|_)(policy|json|document)$/.test(name)) return JSON.stringify({ Id: word });
  if (/(^|_)cidr(_|s?$)/.test(name)) return `10.213.${variant}.0/24`;
  return word;
}

export function holdsUnknown(value: unknown): boolean {
  return value instanceof ExtData || (typeof value === "object" && !!value && Object.values(value).some(holdsUnknown));
}

/** Whether a value comes from a sample, from the provider's dummy configuration or from the clock. */
export function isArtefact(value: unknown, now = Date.now()): boolean {
  const text = JSON.stringify(value).toLowerCase();
  if (text.includes(MARKER) || text.includes(DUMMY_AWS_REGION)) return true;
  const days = [now - DAY_MS, now, now + DAY_MS].map((time) => new Date(time).toISOString().slice(0, 10));
  if (days.some((day) => text.includes(day) || text.includes(day.replaceAll("-", "")))) return true;
  return [Number(value), Number(value) * 1000].some((time) => Math.abs(time - now) < DAY_MS);
}
