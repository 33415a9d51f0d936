// Reads the list that a validator prints when it refuses a value, and puts it to the test.
import { unique } from "../../common/collections.js";
import type { AcceptedValues, Fields, TypeFacts } from "../facts/types.js";

/** Only the wording of the SDKs' own validators, and of aws's enum type, promises a closed list. */
const WORDINGS = [
  /expected (?<name>\S+) to be one of \[(?<list>.*)\], got (?<got>.*)$/s,
  /value must be one of: \[(?<list>.*)\], got: "(?<got>.*)"$/s,
  /\nGiven Value: (?<got>.*)\nValid Values: \[(?<list>.*)\]$/s,
];
const QUOTED = /"(?:[^"\\\p{Cc}]|\\["\\nrt])*"/gu;
/** A validator that lets this pass takes more than its list. */
const DECOY = "arn:aws:iam::123456789012:role/decoy";
const MAX_WORDS_IN_A_VALUE = 8;
/** Each guess at where an unquoted list divides costs a call. */
const MAX_GUESSES = 300;

export interface PrintedList {
  /** The argument, where the message names it. */
  name: string;
  list: string;
  got: string;
}

/** Yields values to try, and is told whether each passed. */
export type Trial<T> = Generator<string, T, boolean>;

export function printedList(message: string): PrintedList | undefined {
  for (const wording of WORDINGS) {
    const { name = "", list, got } = wording.exec(message)?.groups ?? {};
    if (list !== undefined && got !== undefined) return { name, list, got };
  }
  return undefined;
}

/** Every list of accepted values in these facts. */
export function listsIn(types: Iterable<TypeFacts | null | undefined>): string[][] {
  const lists = new Map<string, string[]>();
  const seen = new Set<Fields>();
  const visit = (fields: Fields | undefined): void => {
    if (!fields || seen.has(fields)) return;
    seen.add(fields);
    for (const { accepts, fields: inner } of Object.values(fields)) {
      if (accepts) lists.set(JSON.stringify(accepts.values), accepts.values);
      visit(inner);
    }
  };
  for (const facts of types) visit(facts?.fields);
  return [...lists.values()];
}

/** Remembers the lists that it has tried, since many arguments and releases print the same ones. */
export class PrintedLists {
  private readonly tried = new Map<string, string[] | undefined>();
  /** Those that were closed in another release. */
  private readonly known: Set<string>;

  constructor(known: string[][] = []) {
    for (const values of known) this.tried.set(wordingOf(values), values);
    this.known = new Set(this.tried.keys());
  }

  /** Nothing unless the validator behaves as its list says: a wrong list would be a false error. */
  *confirm(list: string): Trial<AcceptedValues | undefined> {
    const values = unique((yield* this.valuesOf(list)) ?? []).filter(Boolean);
    if (values.length === 0 || (!this.known.has(wordingOf(values)) && (yield DECOY))) return undefined;
    const swapped = values.map(swapCase).find((value) => !values.includes(value));
    const ignoresCase = swapped !== undefined && (yield swapped);
    if (yield "") values.push("");
    return { values: values.sort(), ...(ignoresCase && { ignoresCase }) };
  }

  private *valuesOf(list: string): Trial<string[] | undefined> {
    const isQuoted = list.replace(QUOTED, "").trim() === "";
    const quoted = isQuoted ? (list.match(QUOTED) ?? []).map((item) => JSON.parse(item) as string) : undefined;
    const key = wordingOf(quoted ?? [list]);
    if (!this.tried.has(key)) {
      // One value shows whether the quotes are the list's or its values'.
      this.tried.set(key, quoted ? ((yield quoted[0] ?? "") ? quoted : undefined) : yield* divide(list.split(" ")));
    }
    return this.tried.get(key) && (quoted ?? this.tried.get(key));
  }
}

/** The same for a list as it is printed and as it is stored, in whatever order. */
function wordingOf(values: string[]): string {
  return values.join(" ").split(" ").filter(Boolean).sort().join(" ");
}

/** In `[Basic Standard Standard Plus]`, each word of a longer value either fails alone or is there twice. */
function* divide(words: string[]): Trial<string[] | undefined> {
  const values: string[] = [];
  for (const word of unique(words)) if (word && (yield word)) values.push(word);
  const folded = words.map((word) => word.toLowerCase());
  const failing = new Set(words.flatMap((word, at) => (word && !values.includes(word) ? [at] : [])));
  const isSuspect = folded.map((word, at) => failing.has(at) || folded.indexOf(word) !== folded.lastIndexOf(word));

  const guesses = new Map<string, number[]>();
  words.forEach((_, start) => {
    const places = [start];
    for (let end = start + 1; isSuspect[start] && isSuspect[end] && places.length < MAX_WORDS_IN_A_VALUE; end++) {
      places.push(end);
      const guess = words.slice(start, end + 1).join(" ");
      guesses.set(guess, [...(guesses.get(guess) ?? []), ...places]);
    }
  });
  if (guesses.size > MAX_GUESSES) return undefined;
  for (const [guess, places] of guesses) {
    if (!(yield guess)) continue;
    values.push(guess);
    for (const place of places) failing.delete(place);
  }
  return failing.size === 0 ? values : undefined;
}

function swapCase(text: string): string {
  return text.replace(/[a-z]/gi, (letter) => (letter < "a" ? letter.toLowerCase() : letter.toUpperCase()));
}
