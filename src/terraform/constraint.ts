// The text of version constraints. npm's ranges mean something else, so none of this goes through semver's.
import { byText, perObject, perText } from "../common/collections.js";
import { compareVersions, parseVersion, release, type Version } from "./version.js";

/** Providers have had a stricter grammar than modules and `required_version` since Terraform 0.13. */
export type Dialect = "provider" | "module" | "core";

export interface Term {
  operator: "=" | "!=" | ">" | ">=" | "<" | "<=" | "~>";
  version: Version;
  /** For `~>`: the first version that it no longer admits, if there is one. */
  ceiling?: Version;
}

const PROVIDER_TERM =
  /^[ \t\r\n]*(?:(=|!=|>=|<=|>|<|~>) ?)?(\d+(?:\.\d+){0,2})(-[\dA-Za-z.-]*)?(\+[\dA-Za-z.-]+)?[ \t\r\n]*$/;
const MODULE_TERM =
  /^[ \t\r\n]*(?:(=|!=|>=|<=|>|<|~>)[ \t\r\n]*)?v?(\d+(?:\.\d+)*)((?:-|(?=[A-Za-z]))[\dA-Za-z.-]+)?(\+[\dA-Za-z.-]+)?[ \t\r\n]*$/;

const parserOf = (dialect: Dialect): ((text: string) => Term[] | undefined) =>
  perText((text) => {
    const terms = text.split(",").map((part) => parseTerm(part, dialect));
    return terms.every((term) => term !== undefined) ? terms : undefined;
  });
const PARSERS = { provider: parserOf("provider"), module: parserOf("module"), core: parserOf("core") };

/** Undefined where `init` would reject the text. */
export function parseConstraint(text: string, dialect: Dialect): Term[] | undefined {
  return PARSERS[dialect](text);
}

function parseTerm(text: string, dialect: Dialect): Term | undefined {
  const match = (dialect === "provider" ? PROVIDER_TERM : MODULE_TERM).exec(text);
  if (!match) return undefined;
  const [, symbol = "=", numbers = "", prerelease = "", build = ""] = match;
  if (dialect === "core" && prerelease) return undefined;
  const segments = numbers.split(".");
  const suffix = prerelease.replace(/^(?=[^-])/, "-") + (dialect === "provider" ? build : "");
  const version = parseVersion(segments.slice(0, 3).join(".") + suffix);
  const operator = symbol as Term["operator"];
  if (!version || operator !== "~>") return version && { operator, version };
  return { operator, version, ceiling: ceilingOf(version, segments.length, dialect) };
}

function ceilingOf({ major, minor, patch }: Version, segments: number, dialect: Dialect): Version | undefined {
  if (segments === 1 && dialect !== "provider") return undefined;
  if (segments <= 2) return release(major + 1, 0, 0);
  return segments === 3 ? release(major, minor + 1, 0) : release(major, minor, patch + 1);
}

/** The constraint as `init` writes it in a lock file: padded, sorted and without repeats. */
export const formatConstraint = perObject((terms: readonly Term[]): string => {
  const sorted = terms.toSorted(
    (a, b) => compareVersions(a.version, b.version) || byText(a.version.text, b.version.text) || rank(a) - rank(b),
  );
  return [...new Set(sorted.map(formatTerm))].join(", ");
});

function rank(term: Term): number {
  return [">", ">=", "=", "~>", "<=", "<", "!="].indexOf(term.operator) + (spansMinors(term) ? 0.5 : 0);
}

function spansMinors({ operator, version, ceiling }: Term): boolean {
  return operator === "~>" && ceiling?.major !== version.major;
}

function formatTerm(term: Term): string {
  const { operator, version, ceiling } = term;
  if (operator === "=") return version.text;
  if (!spansMinors(term)) return `${operator} ${version.text}`;
  return `~> ${ceiling ? version.text.replace(/^(\d+\.\d+)\.\d+/, "$1") : version.major}`;
}

/** Several constraints taken together. A lone one keeps its array, so what was worked out for it is not done again. */
export function allTerms(constraints: readonly { terms: Term[] | undefined }[]): Term[] {
  return (constraints.length === 1 && constraints[0]?.terms) || constraints.flatMap(({ terms }) => terms ?? []);
}
