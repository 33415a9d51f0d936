// Whether the pull request itself, and not a provider, could have changed a value.
import { isEdited, useAt } from "../../changes/edited.js";
import { isWithin, nameOf } from "../../common/paths.js";
import { descendants, expressionOf } from "../../hcl/expression.js";
import type { Attribute } from "../../hcl/syntax.js";
import { textOfAttribute, textOfBody } from "../../hcl/text.js";
import { attributesAt, type Definition, feeding } from "../../terraform/definitions.js";
import { OPENS_FILE } from "../../terraform/file-functions.js";
import { isReadable } from "../../terraform/file-names.js";
import { blockAt } from "../../terraform/module.js";
import type { ModuleUse } from "../../terraform/module-use.js";
import { type Comparison, editedVariables, editsUnitInputs, type Roots } from "./inputs.js";

const NEVER_THE_SAME = new Set(["timestamp", "plantimestamp", "uuid", "bcrypt"]);

export class OwnDoing {
  private variables?: Set<string>;

  /** `deliberate`: resources that the plan replaces for reasons of its own, which changes what they export. */
  constructor(
    private readonly roots: Roots,
    private readonly comparison: Comparison,
    private readonly deliberate: string[],
  ) {}

  /** Whether the block was edited, or something that feeds the arguments named. Without names, any argument counts. */
  changes(use: ModuleUse, address: string, names?: string[]): boolean {
    const [before, after] = [useAt(this.roots.base, use.prefix), use].map(
      (side) => side && textOfBody(blockAt(side.module, address)),
    );
    return (
      before !== after ||
      this.feeds(
        (names ?? [undefined]).map((name) => ({ use, address, name })),
        use.prefix + address,
      )
    );
  }

  /** Whether an edit could change how many instances there are of the modules that lead here. */
  changesInstances({ caller }: ModuleUse): boolean {
    if (!caller) return false;
    const { use, call } = caller;
    const repeats = ["count", "for_each", "lifecycle"].map((name) => ({
      use,
      address: `module.${call.labels[0]}`,
      name,
    }));
    return this.feeds(repeats) || this.changesInstances(use);
  }

  changesUnitInputs(): boolean {
    return editsUnitInputs(this.roots, this.comparison);
  }

  private feeds(start: Definition[], own?: string): boolean {
    for (const definition of feeding(start)) {
      const { use, address } = definition;
      const isInput = !use.caller && address.startsWith("variable.");
      if (isInput && (this.variables ??= editedVariables(this.roots, this.comparison)).has(address.slice(9)))
        return true;
      if (use.prefix + address !== own && this.deliberate.includes(use.prefix + address)) return true;
      if (isEdited(definition, this.roots.base) || attributesAt(definition).some((each) => this.isVolatile(each, use)))
        return true;
    }
    return false;
  }

  /** It reads a file that may be one that changed, or gives a new value on every run. */
  private isVolatile(attribute: Attribute, { module }: ModuleUse): boolean {
    const calls = descendants(expressionOf(attribute)).flatMap((part) => (part.kind === "call" ? part.name : []));
    if (calls.some((name) => NEVER_THE_SAME.has(name))) return true;
    if (!calls.some((name) => OPENS_FILE.test(name) || name === "fileset")) return false;
    const text = textOfAttribute(attribute) ?? "";
    // A file name that ends the string is spelled out. Any other could be any file of the module.
    const isSpelledOut = /\.\w+"/.test(text) && !/\*|\}[\w.-]*\.\w+"/.test(text);
    return [...this.comparison.changed].some(
      (path) =>
        text.includes(nameOf(path)) || (!isSpelledOut && !isReadable(nameOf(path)) && isWithin(path, module.directory)),
    );
  }
}
