// Mends random configurations until Terraform accepts them on the old version.
import { groupBy } from "../../src/common/collections.js";
import { argument, block, type Item, type Origin, type Resource } from "./configuration.js";
import type { Problem, Terraform } from "./terraform.js";

const MAX_ROUNDS = 7;

export function remove({ resource, parent, item, reference }: Origin): void {
  if (reference) resource.references = resource.references.filter((other) => other !== reference);
  else if (parent) parent.items = parent.items?.filter((other) => other !== item);
}

/** Returns the resources that are valid, as a last run over all of them together confirms. */
export async function makeValid(terraform: Terraform, drawn: Resource[]): Promise<Resource[]> {
  const kept = new Set(drawn);
  let doubtful = drawn;
  for (let round = 1; ; round++) {
    const problems = groupBy(await terraform.validate(doubtful), ({ origin }) => origin.resource);
    if (problems.size === 0 && doubtful.length === kept.size) return [...kept];
    for (const [resource, own] of problems) {
      if (round > MAX_ROUNDS || !mendAll(own)) kept.delete(resource);
    }
    doubtful = [...problems.keys()].filter((resource) => kept.has(resource));
    if (doubtful.length === 0) doubtful = [...kept];
  }
}

/** Mends the problems of one resource. Says whether it changed anything. */
export function mendAll(problems: Problem[]): boolean {
  // Terraform reports in no fixed order, and a run must be repeatable.
  const keyOf = ({ origin, summary, detail }: Problem): string => `${origin.path.join(".")} ${summary} ${detail}`;
  problems.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
  const touched = new Set<unknown>();
  return problems.map((problem) => mend(problem, touched)).some(Boolean);
}

/** Says whether it changed anything. `touched` keeps one round from mending an item, or a conflict, twice. */
function mend({ summary, detail, origin }: Problem, touched: Set<unknown>): boolean {
  const { item, resource } = origin;
  const text = `${summary} ${detail}`;
  if (!item) return (remove(origin), true);

  const oneOf = /(only one of|one of|all of) `([^`]+)`/.exec(text);
  const conflict = /"([\w.]+)": conflicts with ([\w.]+)/.exec(text);
  const names = oneOf?.[2]?.split(",") ?? conflict?.slice(1, 3);
  if (names) {
    const group = names.sort().join();
    if (touched.has(group)) return false;
    touched.add(group);
    if (oneOf?.[1] === "all of") return names.map((name) => add(resource.body, name)).some(Boolean);
    if (oneOf?.[1] === "one of") return names.some((name) => add(resource.body, name));
    const written = names.flatMap((name) => locate(resource.body, name) ?? []).filter(({ item }) => item);
    for (const place of written.slice(1)) remove({ ...origin, ...place });
    return written.length > 1;
  }

  const missing = /argument "([\w.]+)" is required|"([\w.]+)": required field is not set/.exec(text);
  if (missing) {
    const name = missing[1] ?? missing[2] ?? "";
    return add(resource.body, name) || add(item, name.split(".").at(-1) ?? "");
  }

  // Older providers point at the resource, and name the argument only in the text.
  const named = item === resource.body ? text.match(/[a-z][\w.]*\w/g)?.map((name) => locate(item, name)) : undefined;
  const place = { ...origin, ...named?.find((other) => other?.item?.value !== other?.item?.fallback) };
  if (!place.item || touched.has(place.item)) return false;
  touched.add(place.item);
  if (place.item.value !== place.item.fallback) place.item.value = place.item.fallback;
  else if (!place.item.required) remove(place);
  else return false;
  return true;
}

/** Finds the block that holds a path such as `network.0.name`, and the item if it is written. */
function locate(body: Item, path: string): { parent: Item; name: string; item?: Item } | undefined {
  const [name = "", index, ...rest] = path.split(".");
  const same = body.items?.filter((item) => item.name === name) ?? [];
  if (rest.length === 0) return { parent: body, name, item: same[0] };
  const inner = same[Number(index)];
  return inner && locate(inner, rest.join("."));
}

function add(body: Item, path: string): boolean {
  const place = locate(body, path);
  if (!place || place.item) return false;
  const { parent, name } = place;
  const attribute = parent.schema?.attributes?.[name];
  const inner = parent.schema?.block_types?.[name]?.block;
  const item = attribute ? argument(name, attribute) : inner && block(name, inner, true);
  if (item) parent.items?.push({ ...item, required: true });
  return !!item;
}
