import { parseFile } from "../hcl/parse.js";
import { type Interest, interestIn } from "../hcl/skim.js";
import type { Source } from "../hcl/source.js";
import type { Block, Fault, ParsedFile } from "../hcl/syntax.js";
import { asModuleBlocks } from "./components.js";
import { isComponents } from "./file-names.js";

/** The arguments that decide which providers and modules a block needs. */
const OUTLINE = ["provider", "source", "version", "alias", "to"];
const KEPT_WHOLE = ["terraform", "language", "run"];
const LEFT_OUT = ["variable", "output", "locals", "moved", "removed"];
const INTEREST = interestIn(KEPT_WHOLE, OUTLINE, LEFT_OUT);
const NONE: never[] = [];

type Skimmed = Pick<ConfigFile, "outline" | "fault" | "legacyAt">;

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
    { outline, fault, legacyAt }: Skimmed = skim(source, name),
  ) {
    this.outline = outline;
    this.fault = fault;
    this.legacyAt = legacyAt;
  }

  get body(): ParsedFile {
    return (this.parsed ??= read(this.source, this.name));
  }

  /** The same content at another path, without parsing it again. Roots made from one template share most files. */
  at(path: string, name: string): ConfigFile {
    if (name === this.name && path === this.source.path) return this;
    const source = this.source.copyAt(path);
    const { outline, fault, legacyAt } = this;
    return new ConfigFile(source, name, {
      outline: outline.map((block) => copyBlock(block, source)),
      fault: fault && { ...fault, source },
      legacyAt,
    });
  }
}

function read(source: Source, name: string, interest?: Interest): ParsedFile {
  if (!isComponents(name)) return parseFile(source, name, interest);
  const file = parseFile(source, name);
  return { ...file, blocks: asModuleBlocks(file.blocks) };
}

function skim(source: Source, name: string): Skimmed {
  const { blocks, fault, legacyAt } = read(source, name, INTEREST);
  return { outline: outlineOf(blocks), fault, legacyAt };
}

function copyBlock({ start, type, labels, attributes, blocks, bodyStart, end }: Block, source: Source): Block {
  return {
    source,
    start,
    type,
    labels,
    attributes: attributes.length ? attributes.map((attribute) => ({ ...attribute, source })) : NONE,
    blocks: blocks.length ? blocks.map((block) => copyBlock(block, source)) : NONE,
    bodyStart,
    end,
  };
}

function outlineOf(blocks: Block[]): Block[] {
  const kept = blocks.filter(({ type }) => !LEFT_OUT.includes(type));
  for (const block of kept) {
    if (KEPT_WHOLE.includes(block.type)) continue;
    block.attributes = compact(block.attributes.filter(({ name }) => OUTLINE.includes(name)));
    block.blocks = block.type === "check" ? outlineOf(block.blocks) : NONE;
  }
  return compact(kept);
}

/** An array that grew keeps room to spare, and the garbage collector would copy that for every block. */
function compact<T>(items: T[]): T[] {
  return items.length ? items.slice() : NONE;
}
