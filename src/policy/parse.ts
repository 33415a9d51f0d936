// Turns the text of a policy file into a Policy, or into one message that says what to mend.
import { closest } from "fastest-levenshtein";
import { isMap, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import * as z from "zod";
import { messageOf, UserError } from "../common/errors.js";
import { inert, shorten } from "../common/wording.js";
import type { Policy } from "./policy.js";
import { policySchema } from "./schema.js";

/** What a merge or a paste from a web page leaves behind, and YAML's own errors do not name. */
const PASTED: [RegExp, string][] = [
  [/^<{7} /m, "the file holds merge conflict markers. Resolve the conflict."],
  [/^```/m, "this is a Markdown code fence. Remove it."],
  [/^[^#\n]*\u00a0/m, "this line holds a no-break space. Make it a plain one."],
];

export function parsePolicy(text: string, name: string): Policy {
  const lineCounter = new LineCounter();
  const fail = (offset: number, message: string): never => {
    throw new UserError(inert(`${name}:${lineCounter.linePos(offset).line || 1}: ${message}`));
  };
  const lines = text.replace(/\r\n?/g, "\n");
  const document = parseDocument(lines, { lineCounter, prettyErrors: false, merge: true });
  const [error] = document.errors;
  if (error) {
    const [pattern, cause] = PASTED.find(([slip]) => slip.test(lines)) ?? [];
    fail(pattern ? lines.search(pattern) : error.pos[0], cause ?? `this is not valid YAML. ${error.message}.`);
  }

  // A key whose entries are all commented out has the value null, and means what leaving it out means.
  visit(document, {
    Pair: (_, { value }) => (value === null || (isScalar(value) && value.value === null) ? visit.REMOVE : undefined),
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
    return fail((isNode(key) ? key.range?.[0] : 0) ?? 0, issue ? describe(issue) : "it is not valid.");
  }

  const { data: file } = result;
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

const KINDS: Record<string, string> = {
  array: "a list, as in [a, b]",
  object: "a mapping of keys to values",
  boolean: "true or false",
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
