import { parseFile } from "../hcl/parse.js";
import { interestIn } from "../hcl/skim.js";
import type { Source } from "../hcl/source.js";
import type { Block, Fault, ParsedFile } from "../hcl/syntax.js";

/** The arguments that decide which providers and modules a block needs. */
const OUTLINE = ["provider", "source", "version", "alias", "to"];
const KEPT_WHOLE = ["terraform", "run"];
const LEFT_OUT = ["variable", "output", "locals", "moved", "removed"];
const INTEREST = interestIn(KEPT_WHOLE, OUTLINE, LEFT_OUT);
const NONE: never[] = [];

/** A parsed file that keeps only its outline. Bodies are read again for the few files where they matter. */
export class ConfigFile {
  readonly outline: Block[];
  readonly fault?: Fault;
  readonly legacyAt?: number;

  private parsed?: ParsedFile;

  constructor(
    readonly source: Source,
    /** The name that the engine sees, which is a symlink's own. */
    readonly name: string,
    fault?: Fault,
  ) {
    const file = parseFile(source, name, INTEREST);
    this.outline = outlineOf(file.blocks);
    this.fault = fault ?? file.fault;
    this.legacyAt = file.legacyAt;
  }

  get body(): ParsedFile {
    return (this.parsed ??= parseFile(this.source, this.name));
  }
}

function outlineOf(blocks: Block[]): Block[] {
  const kept = blocks.filter(({ type }) => !LEFT_OUT.includes(type));
  for (const block of kept) {
    if (KEPT_WHOLE.includes(block.type)) continue;
    const attributes = block.attributes.filter(({ name }) => OUTLINE.includes(name));
    block.attributes = attributes.length ? attributes : NONE;
    block.blocks = block.type === "check" ? outlineOf(block.blocks) : NONE;
  }
  return kept;
}
