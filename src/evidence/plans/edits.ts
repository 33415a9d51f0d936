// Whether the pull request itself, and not a provider, could have changed a value.
import { isWithin, nameOf } from "../../common/paths.js";
import { descendants, expressionOf } from "../../hcl/expression.js";
import { allAttributes, attributeNames, referencesIn } from "../../hcl/references.js";
import { type Attribute, attributeOf, type Block } from "../../hcl/syntax.js";
import { isReadable } from "../../terraform/file-names.js";
import { addressOf, blockAt, fullBlocks } from "../../terraform/module.js";
import type { ModuleUse } from "../../terraform/module-graph.js";
import { nestedName } from "../../terraform/overrides.js";
import { localsIn } from "../../terraform/scope.js";
import { type Comparison, editedVariables, editsUnitInputs, type Roots } from "./inputs.js";
import { textOfAttribute, textOfBody } from "./text.js";

/** One call of a module, on both sides. */
export interface Frame {
  /** "" for the root, else such as "module.edge.". */
  prefix: string;
  head: ModuleUse;
  base?: ModuleUse;
  caller?: { frame: Frame; name: string };
}

const READS_FILES = /^(?:file|templatefile)/;
const NEVER_THE_SAME = new Set(["timestamp", "plantimestamp", "uuid", "bcrypt"]);
/** Modules that each call the next twice have more paths than can be walked. */
const MAX_STEPS = 100_000;

/** Follows references through variables, locals, outputs and other resources. */
export class Edits {
  private variables?: Set<string>;

  /** `deliberate`: resources that the plan replaces for reasons of its own, which changes what they export. */
  constructor(
    private readonly roots: Roots,
    private readonly comparison: Comparison,
    private readonly deliberate: string[],
  ) {}

  block(use: ModuleUse | undefined, address: string): Block | undefined {
    return use && blockAt(use.module, address);
  }

  enter(frame: Frame, name: string): Frame | undefined {
    const head = frame.head.children.get(name);
    const prefix = `${frame.prefix}module.${name}.`;
    return head && { prefix, head, base: frame.base?.children.get(name), caller: { frame, name } };
  }

  /** Whether the block was edited, or something that feeds the arguments named. Without names, any argument counts. */
  touch(frame: Frame, address: string, names?: string[]): boolean {
    const block = this.block(frame.head, address);
    if (!block || textOfBody(block) !== textOfBody(this.block(frame.base, address))) return true;
    const counts = (name: string): boolean => names?.includes(name) ?? true;
    const attributes = [
      ...block.attributes.filter(({ name }) => counts(name)),
      ...block.blocks.filter((nested) => counts(nestedName(nested))).flatMap(allAttributes),
    ];
    return this.feeds(attributes.map((attribute) => ({ frame, attribute, block })));
  }

  /** Whether an edit could change how many instances there are of the modules that lead here. */
  touchInstances({ caller }: Frame): boolean {
    if (!caller) return false;
    const pairs = ["count", "for_each"].map((name) => this.argument(caller.frame, `module.${caller.name}`, name));
    return pairs.some((inputs) => inputs === true || this.feeds(inputs)) || this.touchInstances(caller.frame);
  }

  private feeds(pending: Input[]): boolean {
    const seen = new Set<string>();
    for (let input = pending.pop(); input; input = pending.pop()) {
      const { frame, attribute } = input;
      const key = `${frame.prefix} ${attribute.source.path} ${attribute.start}`;
      if (seen.has(key)) continue;
      if (seen.add(key).size > MAX_STEPS || this.isVolatile(input)) return true;
      for (const { root, steps } of referencesIn(attribute)) {
        const inputs = this.follow(input, root, attributeNames(steps));
        if (inputs === true) return true;
        for (const next of inputs) pending.push(next);
      }
    }
    return false;
  }

  /** True if what a reference names was edited; else the attributes that give it its value. */
  private follow({ frame, block }: Input, root: string, [name = "", member = ""]: string[]): true | Input[] {
    switch (root) {
      case "each":
      case "count":
        return block ? this.argument(frame, addressOf(block), root === "each" ? "for_each" : "count") : [];
      case "local": {
        const [head, base] = [frame.head, frame.base].map((use) => use && localsIn(fullBlocks(use.module)).get(name));
        return compare(frame, head, base);
      }
      case "var": {
        const { caller } = frame;
        const given = caller
          ? this.argument(caller.frame, `module.${caller.name}`, name)
          : (this.variables ??= editedVariables(this.roots, this.comparison)).has(name) || [];
        return given === true || given.length ? given : this.argument(frame, `variable.${name}`, "default");
      }
      case "module": {
        const child = this.enter(frame, name);
        if (child && member) return this.argument(child, `output.${member}`, "value");
        return this.whole(frame, `module.${name}`);
      }
      default: {
        const address = root === "data" || root === "ephemeral" ? `${root}.${name}.${member}` : `${root}.${name}`;
        return this.deliberate.includes(frame.prefix + address) || this.whole(frame, address);
      }
    }
  }

  private argument(frame: Frame, address: string, name: string): true | Input[] {
    const blocks = [frame.head, frame.base].map((use) => this.block(use, address));
    const [head, base] = blocks.map((block) => block && attributeOf(block, name));
    return compare(frame, head, base, blocks[0]);
  }

  private whole(frame: Frame, address: string): true | Input[] {
    const block = this.block(frame.head, address);
    if (textOfBody(block) !== textOfBody(this.block(frame.base, address))) return true;
    return block ? allAttributes(block).map((attribute) => ({ frame, attribute, block })) : [];
  }

  /** It reads a file that may be one that changed, or gives a new value on every run. */
  private isVolatile({ frame, attribute }: Input): boolean {
    const calls = descendants(expressionOf(attribute)).flatMap((part) => (part.kind === "call" ? part.name : []));
    if (calls.some((name) => NEVER_THE_SAME.has(name))) return true;
    if (!calls.some((name) => READS_FILES.test(name))) return false;
    const text = textOfAttribute(attribute) ?? "";
    // A file name that ends the string is spelled out. Any other could be any file of the module.
    const isSpelledOut = /\.\w+"/.test(text) && !/\*|\}[\w.-]*\.\w+"/.test(text);
    return [...this.comparison.changed].some(
      (path) =>
        text.includes(nameOf(path)) ||
        (!isSpelledOut && !isReadable(nameOf(path)) && isWithin(path, frame.head.module.directory)),
    );
  }

  touchUnitInputs(): boolean {
    return editsUnitInputs(this.roots, this.comparison);
  }
}

interface Input {
  frame: Frame;
  attribute: Attribute;
  /** The top-level block that holds it, whose `for_each` or `count` it may use. */
  block?: Block;
}

function compare(frame: Frame, head?: Attribute, base?: Attribute, block?: Block): true | Input[] {
  if (textOfAttribute(head) !== textOfAttribute(base)) return true;
  return head ? [{ frame, attribute: head, block }] : [];
}
