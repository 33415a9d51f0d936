// Turns the text of a policy file into a Policy, or into one message that says what to mend.
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { closest } from "fastest-levenshtein";
import { isMap, isNode, isScalar, Lexer, LineCounter, parseDocument, visit } from "yaml";
import * as z from "zod";
import { repeats } from "../common/collections.js";
import { messageOf, UserError } from "../common/errors.js";
import { expansionsOf, globFault } from "../common/globs.js";
import { figure, inert, shorten } from "../common/wording.js";
import type { Policy } from "./policy.js";
import { policySchema } from "./schema.js";

/** Finding an alias's anchor takes a pass over the file. */
const MAX_ALIASES = 1000;
/** Ten thousand ignores have about 250,000. The parser needs up to 500 bytes for each. */
const MAX_TOKENS = 400_000;
/** The length of each glob, times the patterns that its braces stand for. */
const MAX_GLOB_CHARACTERS = 2_000_000;

/** What a merge or a paste from a web page leaves behind, and YAML's own errors do not name. */
const PASTED: [RegExp, string][] = [
  [/^<{7} /m, "the file holds merge conflict markers. Resolve the conflict."],
  [/\0/, "the file is not text in UTF-8, or in UTF-16 with a byte order mark. Save it as UTF-8."],
  [/^```/m, "this is a Markdown code fence. Remove it."],
  [/^[^#\n]*\u00a0/m, "this line holds a no-break space. Make it a plain one."],
];

/** Windows PowerShell writes UTF-16. YAML allows it even without a mark: a zero in the first character tells. */
export function readPolicy(bytes: Buffer, name: string): Policy {
  return parsePolicy(legacyHookDecode(bytes, ["utf-16be", "utf-16le"][bytes.indexOf(0)]), name);
}

export function parsePolicy(text: string, name: string): Policy {
  const lineCounter = new LineCounter();
  const fail = (offset: number, message: string): never => {
    throw new UserError(inert(`${name}:${lineCounter.linePos(offset).line || 1}: ${message}`));
  };
  const lines = text.replace(/\r\n?/g, "\n");
  if (hasTooManyTokens(lines))
    fail(0, `it has more than ${figure(MAX_TOKENS)} YAML tokens, which is the limit. Cover more with fewer globs.`);
  // The library's own search for repeated keys takes quadratic time.
  const document = parseDocument(lines, { lineCounter, prettyErrors: false, merge: true, uniqueKeys: false });
  const [error] = document.errors;
  if (error || lines.includes("\0")) {
    const [pattern, cause] = PASTED.find(([slip]) => slip.test(lines)) ?? [];
    fail(pattern ? lines.search(pattern) : (error?.pos[0] ?? 0), cause ?? `this is not valid YAML. ${error?.message}.`);
  }

  let aliases = 0;
  visit(document, {
    Map(_, map) {
      const [again] = repeats(map.items, ({ key }) => (isScalar(key) ? key.value : key));
      if (again)
        fail(
          offsetOf(again.key),
          `this is not valid YAML. The key "${shorten(String(again.key), 80)}" is given twice. Keep one.`,
        );
      // A key whose entries are all commented out has the value null, and means what leaving it out means.
      map.items = map.items.filter(({ value }) => value !== null && !(isScalar(value) && value.value === null));
    },
    Alias(_, alias) {
      if (++aliases > MAX_ALIASES)
        fail(
          offsetOf(alias),
          `there are more than ${figure(MAX_ALIASES)} aliases, which is the limit. Write some out.`,
        );
    },
  });
  let data: unknown;
  try {
    data = document.toJS() ?? {};
  } catch (cause) {
    fail(0, `this is not valid YAML. ${messageOf(cause)}. A glob that starts with * needs quotes.`);
  }
  const result = policySchema.safeParse(data, { reportInput: true });
  if (!result.success) {
    // A misspelt key also makes the right one look missing.
    const issue = result.error.issues.find(({ code }) => code === "unrecognized_keys") ?? result.error.issues[0];
    const path = issue?.path ?? [];
    const node: unknown = document.getIn(path, true) ?? document.getIn(path.slice(0, -1), true);
    const key =
      issue?.code === "unrecognized_keys" && isMap(node)
        ? node.items.find((pair) => String(pair.key) === issue.keys[0])?.key
        : node;
    return fail(offsetOf(key), issue ? describe(issue) : "it is not valid.");
  }

  const { data: file } = result;
  let characters = 0;
  for (const [path, glob] of globsIn(file)) {
    const fault = globFault(glob);
    const offset = (): number => offsetOf(document.getIn(path, true));
    if (fault) fail(offset(), `the glob ${shorten(glob, 80)} ${fault}.`);
    if ((characters += glob.length * expansionsOf(glob)) > MAX_GLOB_CHARACTERS)
      fail(
        offset(),
        `with their braces written out, the globs up to here pass the limit of ${figure(MAX_GLOB_CHARACTERS)} characters. Use * in place of braces.`,
      );
  }
  return {
    ...{ roots: file.roots, exclude: file.exclude, engine: file.engine, constraints: file.constraints },
    ...{ modules: file.modules, platforms: [...new Set(file.platforms)], rules: file.rules, ignore: file.ignore },
    lockFiles: file["lock-files"],
    minReleaseAgeDays: file["min-release-age-days"],
    failOn: file["fail-on"],
    knownBadReleases: file["known-bad-releases"],
    bundledKnownBadReleases: file["bundled-known-bad-releases"],
  };
}

function hasTooManyTokens(text: string): boolean {
  const tokens = new Lexer().lex(text);
  for (let count = 0; count <= MAX_TOKENS; count++) if (tokens.next().done) return false;
  return true;
}

function offsetOf(node: unknown): number {
  return (isNode(node) && node.range?.[0]) || 0;
}

/** Each with its path in the file. */
function* globsIn(file: z.output<typeof policySchema>): Generator<[PropertyKey[], string]> {
  for (const key of ["roots", "exclude"] as const)
    for (const [index, glob] of file[key].entries()) yield [[key, index], glob];
  for (const [index, entry] of file.ignore.entries())
    for (const key of ["path", "provider"] as const) if (entry[key]) yield [["ignore", index, key], entry[key]];
}

const KINDS: Record<string, string> = {
  array: "a list, as in [a, b]",
  object: "a mapping of keys to values",
};

function describe(issue: z.core.$ZodIssue): string {
  const where =
    issue.path
      .map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`))
      .join("")
      .slice(1) || "the file";
  const given = shorten(JSON.stringify(issue.input) ?? "", 80);
  if (issue.code === "unrecognized_keys") {
    const key = shorten(issue.keys[0] ?? "", 80);
    return `unknown ${where === "rules" ? "rule" : "key"} "${key}". Did you mean "${closest(key, keysAt(issue.path))}"?`;
  }
  if (issue.input === undefined) return `${where} is missing. Add it.`;
  if (issue.code === "invalid_value") {
    const values = issue.values.map(String);
    const advice =
      values.length > 6 ? `Did you mean "${closest(given, values)}"?` : `Use one of: ${values.join(", ")}.`;
    return `${where} cannot be ${given}. ${advice}`;
  }
  if (issue.code === "invalid_type")
    return `${where} must be ${KINDS[issue.expected] ?? `a ${issue.expected}`}, not ${given}.`;
  return `${where} is ${given}: ${issue.message}.`;
}

function keysAt(path: PropertyKey[]): string[] {
  let schema: unknown = policySchema;
  for (const step of path) {
    if (schema instanceof z.ZodObject) schema = (schema.shape as Record<PropertyKey, unknown>)[step];
    else if (schema instanceof z.ZodArray) schema = schema.element;
    if (schema instanceof z.ZodDefault) schema = schema.unwrap();
  }
  return schema instanceof z.ZodObject ? Object.keys(schema.shape) : [""];
}
