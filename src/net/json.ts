// Replies are read field by field: an unexpected optional field must not cost the rest of a reply.

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function parseObject(text: string): JsonObject {
  const value: unknown = JSON.parse(text);
  return required(isObject(value) ? value : undefined);
}

export function required<T>(value: T | undefined): T {
  if (value === undefined) throw new Error("A required field is missing.");
  return value;
}

export function asText(value: unknown): string | undefined {
  return typeof value === "string" && value ? value : undefined;
}

export function asList(value: unknown): unknown[] | undefined {
  return Array.isArray(value) ? (value as unknown[]) : undefined;
}

export function objectsIn(value: unknown): JsonObject[] {
  return asList(value)?.filter(isObject) ?? [];
}

export function textsIn(value: unknown): string[] {
  return asList(value)?.flatMap((item) => asText(item) ?? []) ?? [];
}
