// Collects what Terraform rejects on the new version.
import { groupBy } from "../../src/common/collections.js";
import type { TypeKey } from "../../src/providers/facts/types.js";
import { argument, argumentsIn, block, type Item, type Origin, type Resource, type Schema } from "./configuration.js";
import { mendAll, remove } from "./make-valid.js";
import type { Problem, Terraform } from "./terraform.js";

const MAX_ROUNDS = 6;

/** Errors that follow from the schema. */
const SCHEMA_ERROR = new RegExp(
  "^(Invalid (resource type|data source)|Unsupported (argument|block type|attribute)|Incorrect attribute value type|Invalid index" +
    "|(Insufficient|Too many) \\w+ blocks|(Missing|Duplicate) \\w+ block|Value for unconfigurable attribute" +
    "|Invalid or unknown key|Invalid Configuration for Read-Only Attribute|Computed attributes? cannot be set|\\S+ this field cannot be set)",
);

/** A value that a list lacks. */
const VALUE_ERROR = /\b(to|must) be one of:? \[|Valid Values: \[/;

/** Each maps a key such as `aws_eip.this.vpc` to Terraform's words. */
export interface TerraformErrors {
  schema: Record<string, string>;
  value: Record<string, string>;
  /** The rest of a provider's own checks: ranges, patterns and combinations. */
  other: Record<string, string>;
  /** Raised only once no variable is left beside it. They may not be new, so they only confirm a finding. */
  hidden: Record<string, string>;
}

export function keyOf({ resource, reference }: Origin, path: string[]): string {
  return `${reference ? "reference to " : ""}${[resource.address, ...path].join(".")}`;
}

/** The argument or block that a block lacks, or has too often. */
function namedChild({ summary, detail }: Problem): string | undefined {
  const blocks = /^(?:Insufficient|Too many|Missing) (\w+) blocks?$/.exec(summary);
  return blocks?.[1] ?? /^The argument "([\w.]+)" is required, but no definition/.exec(detail)?.[1]?.split(".").at(-1);
}

/**
 * One error hides others in the same resource, so each is mended and validation is run again until none is left.
 * It changes `resources`.
 */
export async function collectErrors(
  terraform: Terraform,
  schemas: Map<TypeKey, Schema>,
  resources: Resource[],
): Promise<TerraformErrors> {
  const errors: TerraformErrors = { schema: {}, value: {}, other: {}, hidden: {} };
  const written = resources.flatMap(({ body }) => argumentsIn(body)).map(({ item }) => ({ item, was: item.value }));
  let doubtful = new Set(resources);
  for (let round = 0; round < MAX_ROUNDS && doubtful.size > 0; round++) {
    const problems = await terraform.validate(doubtful);
    doubtful = new Set();
    for (const [resource, own] of groupBy(problems, ({ origin }) => origin.resource)) {
      const schema = schemas.get(resource.key);
      const others: Problem[] = [];
      for (const problem of own) {
        const { origin, summary } = problem;
        const named = namedChild(problem);
        // A surplus block is reported at itself, or at the block that holds it.
        const child = summary.startsWith("Too many") && origin.item?.name === named ? undefined : named;
        const isSchemaError = named !== undefined || SCHEMA_ERROR.test(summary);
        const key = keyOf(origin, child ? [...origin.path, child] : origin.path);
        const kind = isSchemaError ? "schema" : VALUE_ERROR.test(wordsOf(problem)) ? "value" : "other";
        errors[kind][key] ??= wordsOf(problem);
        if (!isSchemaError) others.push(problem);
        else if (schema && mend(problem, child, schema)) doubtful.add(resource);
      }
      rebind(resource.body, schema);
      if (mendAll(others)) doubtful.add(resource);
    }
  }

  // Most providers skip a nested block that holds an unknown value, and come to it only in a plan.
  for (const { item, was } of written) item.value = was;
  const variables = resources
    .flatMap(({ body }) => argumentsIn(body))
    .flatMap(({ item }) => (item.value === item.fallback ? item : []));
  for (const item of variables) item.value = item.literal ?? item.value;
  for (const problem of await terraform.validate(resources)) {
    const { origin } = problem;
    if (origin.item && !variables.includes(origin.item)) errors.hidden[keyOf(origin, origin.path)] = wordsOf(problem);
  }
  return errors;
}

function wordsOf({ summary, detail }: Problem): string {
  return `${summary}: ${detail}`.replace(/\s+/g, " ");
}

function mend({ origin, summary }: Problem, child: string | undefined, schema: Schema): boolean {
  const { item, path, parent, reference } = origin;
  if (!child || !item?.items) {
    remove(origin);
    return !!(parent ?? reference);
  }
  const own = path.reduce<Schema | undefined>((outer, name) => outer?.block_types?.[name]?.block, schema);
  const inner = own?.block_types?.[child];
  item.items = item.items.filter(({ name }) => name !== child);
  if (!inner) item.items.push(argument(child, { required: true }));
  const blocks = inner ? Math.max(inner.min_items ?? 0, summary.startsWith("Missing") ? 1 : 0) : 0;
  for (let index = 0; inner && index < blocks; index++) item.items.push(opaque(block(child, inner.block, true)));
  return true;
}

/** What is added here must cause no errors of its own. */
function opaque(item: Item): Item {
  return item.items ? { ...item, items: item.items.map(opaque) } : { ...item, value: item.fallback };
}

/** So that what is added to satisfy the provider comes from the new version's schema. */
function rebind(item: Item, schema: Schema | undefined): void {
  item.schema = schema;
  for (const inner of item.items ?? []) rebind(inner, schema?.block_types?.[inner.name]?.block);
}
