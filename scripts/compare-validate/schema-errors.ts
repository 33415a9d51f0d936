// Collects what Terraform rejects on the new version.
import { groupBy } from "../../src/common/collections.js";
import { argument, block, type Item, type Origin, type Resource, type Schema } from "./configuration.js";
import { mendAll, remove } from "./make-valid.js";
import type { Problem, Terraform } from "./terraform.js";

const MAX_ROUNDS = 8;

/** Errors that follow from the schema. The others come from a provider's own checks of values and combinations. */
const SCHEMA_ERROR = new RegExp(
  "^(Invalid resource type|Unsupported (argument|block type|attribute)|Incorrect attribute value type|Invalid index" +
    "|(Insufficient|Too many) \\w+ blocks|(Missing|Duplicate) \\w+ block|Value for unconfigurable attribute" +
    "|Invalid or unknown key|Invalid Configuration for Read-Only Attribute|Computed attributes? cannot be set|\\S+ this field cannot be set)",
);

export function keyOf({ resource, reference }: Origin, path: string[]): string {
  return `${reference ? "reference to " : ""}${[resource.type, ...path].join(".")}`;
}

/** The argument or block that a block lacks, or has too often. */
function namedChild({ summary, detail }: Problem): string | undefined {
  const blocks = /^(?:Insufficient|Too many|Missing) (\w+) blocks?$/.exec(summary);
  return blocks?.[1] ?? /^The argument "([\w.]+)" is required, but no definition/.exec(detail)?.[1]?.split(".").at(-1);
}

/**
 * One error hides others in the same resource, so each is mended and validation is run again until none is left.
 * Both results map a key such as `aws_eip.vpc` to Terraform's words. It changes `resources`.
 */
export async function collectErrors(
  terraform: Terraform,
  schemas: Map<string, Schema>,
  resources: Resource[],
): Promise<{ schema: Map<string, string>; other: Map<string, string> }> {
  const errors = { schema: new Map<string, string>(), other: new Map<string, string>() };
  let doubtful = new Set(resources);
  for (let round = 0; round < MAX_ROUNDS && doubtful.size > 0; round++) {
    const problems = await terraform.validate(doubtful);
    doubtful = new Set();
    for (const [resource, own] of groupBy(problems, ({ origin }) => origin.resource)) {
      const schema = schemas.get(resource.type);
      const others: Problem[] = [];
      for (const problem of own) {
        const { origin, summary, detail } = problem;
        const named = namedChild(problem);
        // A surplus block is reported at itself, or at the block that holds it.
        const child = summary.startsWith("Too many") && origin.item?.name === named ? undefined : named;
        const isSchemaError = named !== undefined || SCHEMA_ERROR.test(summary);
        const key = keyOf(origin, child ? [...origin.path, child] : origin.path);
        const list = isSchemaError ? errors.schema : errors.other;
        if (!list.has(key)) list.set(key, `${summary}: ${detail}`.replace(/\s+/g, " "));
        if (!isSchemaError) others.push(problem);
        else if (schema && mend(problem, child, schema)) doubtful.add(resource);
      }
      rebind(resource.body, schema);
      if (mendAll(others)) doubtful.add(resource);
    }
  }
  return errors;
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
