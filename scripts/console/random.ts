// Compares expressions and variables that are made up from a seed.
import fc from "fast-check";
import { parseFile } from "../../src/hcl/parse.js";
import { Source } from "../../src/hcl/source.js";
import { compareAll, type Comparison } from "./compare.js";
import { DECLARATIONS, FORMS, GENERAL, LEAVES } from "./grammar.js";
import { defaultOf, defaultScope } from "./scope.js";
import { rejectedLines } from "./terraform.js";

const SORTS = ["string", "number", "bool", "list", "map"];
/** How many expressions share one set of variables, and how many of those there are. */
const ROUND = 360;
const VARIABLES = 40;

interface Declaration {
  sort: string;
  type: string;
  value: () => string;
}

class Author {
  /** References to the variables, by sort. */
  references = new Map<string, string[]>();
  private readonly numbers: number[] = [];

  constructor(private seed: number) {}

  private below(limit: number): number {
    if (!this.numbers.length)
      this.numbers.push(...fc.sample(fc.noBias(fc.nat()), { seed: this.seed++, numRuns: 5000 }));
    return (this.numbers.pop() ?? 0) % limit;
  }

  private pick<T>(options: T[]): T {
    return options[this.below(options.length)] as T;
  }

  expression(wanted: string, depth: number): string {
    if (wanted === "collection") return this.expression(this.pick(["list", "map"]), depth);
    const fill = (form: string): string =>
      form.replace(/‹(\w+)›/g, (_, sort: string) => this.expression(sort === "same" ? wanted : sort, depth - 1));
    if (wanted === "any") {
      if (depth > 0 && !this.below(5)) return fill(this.pick(FORMS.any ?? []));
      return this.below(12) ? this.expression(this.pick(SORTS), depth) : "null";
    }
    if (!SORTS.includes(wanted)) return fill(this.pick(LEAVES[wanted] ?? FORMS[wanted] ?? []));
    // Now and then the wrong sort, for conversions and errors.
    if (!this.below(20)) return this.expression("any", depth);
    if (depth > 0 && this.below(8)) return fill(this.pick(this.below(4) ? (FORMS[wanted] ?? []) : GENERAL));
    const references = this.references.get(wanted);
    return this.pick(references && !this.below(3) ? references : (LEAVES[wanted] ?? []));
  }

  /** A value without functions, as a default must be. */
  private constant(sort: string): string {
    return this.pick((LEAVES[sort === "any" ? this.pick(SORTS) : sort] ?? []).filter((text) => !text.includes("(")));
  }

  declaration(depth: number): Declaration {
    const sometimes = (value: () => string) => (): string =>
      this.below(6) ? value() : this.below(3) ? "null" : this.constant("any");
    if (!depth) {
      const type = this.pick(LEAVES.type ?? []);
      return { sort: type === "any" ? this.pick(SORTS) : type, type, value: sometimes(() => this.constant(type)) };
    }
    const [sort, type, value] = this.pick(DECLARATIONS);
    const inner = this.declaration(this.below(depth));
    const fill = (form: string): string =>
      form.replace(/‹(\w)›/g, (_, hole) => (hole === "T" ? inner.type : inner.value()));
    return { sort, type: fill(type), value: sometimes(() => fill(value)) };
  }
}

export function compareRandom(seed: number, count: number): Comparison[] {
  const author = new Author(seed * 1_000_000);
  const comparisons: Comparison[] = [];
  for (let done = 0; done < count; done += ROUND) {
    const variables = Array.from({ length: VARIABLES }, (_, index) => {
      const { sort, type, value } = author.declaration([0, 0, 1, 2, 3][index % 5] ?? 0);
      const name = `${index % 3 ? "shown" : "hidden"}${index}`;
      return { name, sort, text: `variable "${name}" {\n  type = ${type}\n  default = ${value()}\n}\n` };
    });
    const rejected = rejectedLines(variables.map(({ text }) => text).join(""));
    const accepted = variables.filter(({ text }, index) => {
      const [badType, badValue] = [2, 3].map((line) => rejected.has(index * 4 + line));
      const [block] = parseFile(new Source("main.tf", text)).blocks;
      if (block && !badType && defaultOf(block).is === "mismatch")
        comparisons.push({ outcome: badValue ? "error" : "differs", text, ours: "a mismatch", theirs: "a value" });
      return !badType && !badValue;
    });

    // As `unseen`, a hidden variable does not even have a type for us, like an attribute of a resource.
    const referenceTo = (name: string): string[] => [
      `var.${name}`,
      ...(name.startsWith("hidden") ? [`unseen.${name}`] : []),
    ];
    const ofSort = (sort: string): string[] => accepted.flatMap((v) => (v.sort === sort ? referenceTo(v.name) : []));
    author.references = new Map(SORTS.map((sort) => [sort, ofSort(sort)] as const).filter(([, all]) => all.length));
    const texts = Array.from({ length: Math.min(ROUND, count - done) }, (_, index) =>
      author.expression("any", 1 + (index % 3)),
    );
    const declarations = accepted.map(({ text }) => text).join("");
    const scope = defaultScope(parseFile(new Source("main.tf", declarations)));
    const asked = [...accepted.map(({ name }) => `var.${name}`), ...texts];
    comparisons.push(...compareAll(declarations, scope, asked, (text) => text.replaceAll("unseen.", "var.")));
  }
  return comparisons;
}
