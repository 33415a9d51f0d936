// Valid HCL 2, together with the structure and values that it stands for.
import fc from "fast-check";

export const RUNS = { seed: 20261225, numRuns: 200 };

const name = fc.constantFrom("a", "b_c", "d-e", "réseau", "version", "source", "if", "x1");
const text = fc
  .array(fc.constantFrom("a", " ", "}", "{", "#", "//", "/*", '"', "\\", "\n", "é", "🚀", "<<EOT", "=", "]"), {
    maxLength: 6,
  })
  .map((parts) => parts.join(""));
const filler = fc.constantFrom("", "\n", '# } "\n', "// ${ {\n", '/* {\n " */\n', "\t\n");
const join = (parts) => parts.join("");

/** `value` is what a constant comes to, and undefined for anything else. */
const { expression } = fc.letrec((tie) => {
  const inner = tie("expression");
  const constants = (items) => items.every(({ value }) => value !== undefined);
  return {
    expression: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(text, fc.nat(), fc.boolean()).map((value) => ({ hcl: JSON.stringify(value), value })),
      fc.tuple(fc.array(inner, { maxLength: 3 }), filler).map(([items, gap]) => ({
        hcl: `[${items.map(({ hcl }) => gap + hcl).join(",")}]`,
        value: constants(items) ? items.map(({ value }) => value) : undefined,
      })),
      fc
        .tuple(
          fc.uniqueArray(fc.tuple(name, inner), { selector: ([key]) => key, maxLength: 3 }),
          fc.constantFrom(" = ", ": "),
          fc.constantFrom(",", "\n"),
        )
        .map(([entries, sign, separator]) => ({
          hcl: `{${entries.map(([key, { hcl }]) => key + sign + hcl).join(separator)}}`,
          value: constants(entries.map(([, item]) => item))
            ? Object.fromEntries(entries.map(([key, { value }]) => [key, value]))
            : undefined,
        })),
      fc.tuple(inner, inner, fc.nat(8)).map(([{ hcl: a }, { hcl: b }, form]) => ({
        hcl: [
          `f(${a}, ${b}...)`,
          `var.x ? ${a} : ${b}`,
          `var.x[${a}].*.id`,
          `"a\${${a}}%{ if var.x }\${${b}}%{ endif }$\${"`,
          `(\n!var.x && ${a} <= ${b}\n)`,
          `[for k, v in var.x : ${a} if ${b}]`,
          `{ for k in var.x : k => ${a} }`,
          `provider::p::f(<<-EOT\n  } " \${${a}}\n  EOTX\n  EOT\n)`,
          `-var.x * 1.5e-3 - var.y[*].z.0`,
        ][form],
      })),
    ),
  };
});

const heredoc = fc.array(fc.constantFrom("a", "}", '"', "# x", "EOTX", "b {"), { maxLength: 3 }).map((lines) => {
  const value = join(lines.map((line) => `${line}\n`));
  return { hcl: `<<EOT\n${value}EOT`, value };
});

export const { body } = fc.letrec((tie) => ({
  body: fc.record({
    attributes: fc.uniqueArray(fc.tuple(name, fc.oneof(expression, expression, heredoc), filler), {
      selector: ([key]) => key,
      maxLength: 4,
    }),
    blocks: fc.oneof(
      { maxDepth: 2 },
      fc.constant([]),
      fc.array(fc.tuple(fc.constantFrom("block", "other"), name, fc.boolean(), tie("body")), { maxLength: 3 }),
    ),
  }),
}));

export function toHcl({ attributes, blocks }) {
  return join([
    ...attributes.map(([key, { hcl }, gap]) => `${gap}${key} = ${hcl}\n`),
    ...blocks.map(([type, label, quoted, inner]) => `${type} ${quoted ? `"${label}"` : label} {\n${toHcl(inner)}}\n`),
  ]);
}

/** A text with a few pieces cut out, repeated or put in. */
export function mutationsOf(texts) {
  const piece = fc.constantFrom(
    "",
    "{",
    "}",
    "[",
    "]",
    "(",
    '"',
    "${",
    "%{",
    "\\",
    "<<EOT\n",
    "/*",
    "\n",
    "=",
    ",",
    "\0",
    "\ud800",
    "🚀",
    "\\U00FFFFFF",
    "?",
    "...",
    "<<<<<<< a\n",
  );
  const edit = fc.tuple(fc.nat(), fc.nat(12), piece, fc.constantFrom(1, 1, 1, 300));
  return fc.tuple(texts, fc.array(edit, { minLength: 1, maxLength: 4 })).map(([original, edits]) =>
    edits.reduce((current, [at, length, insert, times]) => {
      const start = at % (current.length + 1);
      return current.slice(0, start) + insert.repeat(times) + current.slice(start + length);
    }, original),
  );
}
