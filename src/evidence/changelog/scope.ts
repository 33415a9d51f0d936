import { unique } from "../../common/collections.js";
import type { ChangelogEntry } from "./parse.js";

/** What a configuration uses of one provider. */
export interface Usage {
  /** By type, with `data.` in front for a data source: the names of the arguments and blocks set, at any depth. */
  types: Map<string, Set<string>>;
  /** The same for its provider blocks. */
  providerArguments: Set<string>;
}

/** How an entry bears on a configuration. */
export interface EntryScope {
  /** The types in use that it is about. Empty if it is about the provider itself. */
  types: string[];
  namesArgument: boolean;
}

const UNRELATED_SECTION = /contributor|thanks|^doc|^internal|^chore|^ci$|^test/i;
const UNRELATED_ENTRY =
  /^(?:new [a-z -]{0,30}(?:resource|source|action|function|guide)s?\b|full changelog|(?:special )?thanks|for information on|[\w .]{0,60} upgrade guide$)/i;
const UPKEEP =
  /\b(?:docs?|documentation|website|ci|tests?|testing|linter|go module|golang|sdk|dependenc(?:y|ies))\b|^bump\b/i;
const NO_EFFECT = /^(?:\w+ ){1,6}(?:documentation|docs)\b|\b(?:contains|introduces) no (?:functional\w* )?changes/i;
const REWRITE = /\b(?:rewritten|migrate[sd])\b.{0,100}plugin[ -]framework/i;
const PROVIDER_LABEL =
  /^(?:provider(?: block| configuration)?|all(?: resources)?|core|auth(?:entication)?|resources?\/\*)$/i;
/** Google labels by service, and does not always name the type. */
const SERVICE_LABEL = /^[a-z][a-z0-9]*$/;
const GENERAL_SECTION = /breaking|incompatib|upgrade|known issue/i;
const DATA_SOURCE = /\bdata[ _-]?sources?/i;
/** What an entry starts with, before a colon or a dash: `provider`, `resource/aws_vpc`, `compute`. */
const LABEL = /^((?:(?:data[ -]?source|resource): )?[^:]{1,250}?) ?(?::(?: |$)| [-–] )/i;
const NAME =
  /\b((?:resources?|data[_-]?sources?|datasource|data|[rd])[/.]|resources?_|data_source_)?([a-z][a-z0-9_]*\*?)/g;

/** Undefined for an entry that concerns neither the provider itself nor a type in use. */
export function scopeOf(entry: ChangelogEntry, usage: Usage, providerType: string): EntryScope | undefined {
  if (isUnrelated(entry)) return undefined;
  const { section, text } = entry;
  const prefixes = prefixesOf(usage, providerType);
  const words = codeWords(text);
  const namesArgumentOf = (type: string): boolean => words.some((word) => usage.types.get(type)?.has(word));
  const about = (test: (type: string) => boolean): EntryScope | undefined => {
    const types = [...usage.types.keys()].filter(test);
    return types.length ? { types, namesArgument: types.some(namesArgumentOf) } : undefined;
  };
  const aboutProvider = { types: [], namesArgument: words.some((word) => usage.providerArguments.has(word)) };

  const label = labelOf(text);
  const isProviderLabel = PROVIDER_LABEL.test(label);
  if (isProviderLabel && aboutProvider.namesArgument) return aboutProvider;

  const named = subjectTypes(text, prefixes);
  if (named.length) return about((type) => named.some((name) => matches(name, type)));
  if (isProviderLabel) return aboutProvider;

  if (SERVICE_LABEL.test(label)) {
    return about((type) => prefixes.some((prefix) => type.startsWith(`${prefix}${label}_`)) && namesArgumentOf(type));
  }
  if (REWRITE.test(text)) return aboutProvider;
  if (UPKEEP.test(text) && !/\b(?:crash|panic)/i.test(text)) return undefined;
  const isGeneral = GENERAL_SECTION.test(section) && !/\b(?:resource|data source)s?\b/i.test(text);
  return isGeneral || /\b(?:provider|auth(?:entication)?)\b(?![-/])/i.test(text) ? aboutProvider : undefined;
}

/** The types that an entry is about, with `*` for a whole service. Empty if it names none; undefined for upkeep. */
export function typesAbout(entry: ChangelogEntry, prefixes: string[]): string[] | undefined {
  if (isUnrelated(entry)) return undefined;
  const label = labelOf(entry.text);
  const named = subjectTypes(entry.text, prefixes);
  if (named.length || PROVIDER_LABEL.test(label) || !SERVICE_LABEL.test(label)) return unique(named);
  return prefixes.map((prefix) => `${prefix}${label}_*`);
}

function isUnrelated({ section, text }: ChangelogEntry): boolean {
  return (
    UNRELATED_SECTION.test(section) ||
    UNRELATED_ENTRY.test(text) ||
    NO_EFFECT.test(text) ||
    /^(?:docs?|chore|ci|build|tests?|deps)\b/i.test(labelOf(text))
  );
}

/** A Conventional Commits label, `fix(provider):`, has its subject in brackets. */
function labelOf(text: string): string {
  return (LABEL.exec(text)?.[1] ?? "").replaceAll("`", "").replace(/^(?:fix|feat)(?:\((.*)\))?!?$/, "$1");
}

/** Where the label names a type, any other in the text is only mentioned. */
function subjectTypes(text: string, prefixes: string[]): string[] {
  const label = labelOf(text);
  const isTypeName = /^[\w/.*-]+$/.test(label) && /[_/]/.test(label);
  const labelled = PROVIDER_LABEL.test(label) ? [] : typesNamed(label, prefixes, isTypeName);
  return labelled.length ? labelled : typesNamed(text.replace(/\bexcept\b.*/, ""), prefixes, false);
}

/** `google-beta` has the types of `google`, so the types in use are asked as well. */
export function prefixesOf(usage: Usage, providerType: string): string[] {
  const names = [providerType, ...usage.types.keys()];
  return unique(names.map((name) => `${name.replace(/^data\./, "").split(/[_-]/)[0]}_`));
}

/** Types in `text`, with `data.` in front of data sources. Some changelogs leave the provider's prefix out. */
function typesNamed(text: string, prefixes: string[], isTypeName: boolean): string[] {
  return [...text.matchAll(NAME)].flatMap((match) => {
    const [whole, marker = "", name = ""] = match;
    const after = text.slice(match.index + whole.length, match.index + whole.length + 40);
    const hasPrefix = prefixes.some((prefix) => name.startsWith(prefix));
    const looksLikeType = /_v\d$/.test(name) || (name.includes("_") && /^`? (?:resource|data ?source)/.test(after));
    if (!hasPrefix && !isTypeName && !looksLikeType) return [];

    const types = hasPrefix ? [name] : prefixes.flatMap((prefix) => [prefix + name, prefix + whole]);
    const asData = types.map((type) => `data.${type}`);
    if (marker) return marker.startsWith("d") ? asData : types;
    if (!DATA_SOURCE.test(text)) return types;
    return /\bresources?\b/i.test(text) ? [...types, ...asData] : asData;
  });
}

function matches(name: string, type: string): boolean {
  return name.endsWith("*") ? type.startsWith(name.slice(0, -1)) : name === type;
}

/** The names in backticks, and any with an underscore: a bare "name" or "location" is only English. */
export function codeWords(text: string): string[] {
  const spans = text.match(/`[^`]+`|\b[a-z0-9]+_\w+/g) ?? [];
  return spans.flatMap((span) => span.match(/\w+/g) ?? []);
}
