// The stored form of one type's facts. Equal groups of fields are kept once: most do not change between versions,
// and the recursive blocks of types such as aws_wafv2_web_acl repeat thousands of times within one.
import { cached } from "../../common/collections.js";
import type { Field, Fields, TypeFacts } from "./types.js";

type Packed<T> = Omit<T, "fields"> & { fields?: number };

export interface PackedHistory {
  /** Groups of fields. A `fields` number anywhere in the history is an index into this list. */
  groups: Record<string, Packed<Field>>[];
  /** The index of each version at which the type changes, and what it is from there on. Before the first, it is absent. */
  changes: [number, Packed<TypeFacts> | null][];
}

/** Packs a type's facts at successive versions. */
export function packHistory(versions: readonly (TypeFacts | null)[]): PackedHistory {
  const history: PackedHistory = { groups: [], changes: [] };
  const byContent = new Map<string, number>();
  const byIdentity = new Map<Fields, number>();

  const pack = <T extends { fields?: Fields }>({ fields, ...rest }: T): Packed<T> => {
    const sorted = Object.fromEntries(Object.entries(rest).sort(([a], [b]) => (a < b ? -1 : 1))) as typeof rest;
    return fields ? { ...sorted, fields: cached(byIdentity, fields, () => intern(fields)) } : sorted;
  };
  const intern = (fields: Fields): number => {
    const group = Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, pack(field)]));
    return cached(byContent, JSON.stringify(group), () => history.groups.push(group) - 1);
  };

  let previous = "null";
  versions.forEach((facts, index) => {
    const packed = facts && pack(facts);
    const text = JSON.stringify(packed);
    if (text !== previous) history.changes.push([index, packed]);
    previous = text;
  });
  return history;
}

/** Returns a reader of the type by version index. What did not change between two versions is the same object. */
export function unpackHistory({ groups, changes }: PackedHistory): (index: number) => TypeFacts | null {
  const groupCache = new Map<number, Fields>();
  const typeCache = new Map<Packed<TypeFacts>, TypeFacts>();

  const groupAt = (index: number): Fields =>
    cached(groupCache, index, () => {
      // Names that are looked up here come from the pull request, and `constructor` must not be found.
      const group = Object.create(null) as Fields;
      for (const [name, { fields, ...rest }] of Object.entries(groups[index] ?? {})) {
        group[name] = fields === undefined ? rest : { ...rest, fields: groupAt(fields) };
      }
      return group;
    });

  return (index) => {
    const packed = changes.findLast(([from]) => from <= index)?.[1];
    return packed ? cached(typeCache, packed, () => ({ ...packed, fields: groupAt(packed.fields ?? -1) })) : null;
  };
}
