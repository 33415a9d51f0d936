// Builds a few parts of a JSON document as its text streams by, so that its size costs time and no memory.
import { getManyValues, none } from "stream-chain/defs.js";
import { jsonParser, type Token } from "stream-json/core/parser.js";

const MAX_DEPTH = 1000;
const MAX_STRING = 64 * 2 ** 20;
/** Of a list that is kept, later items are left out. */
const MAX_ITEMS = 1000;

/** What to build of a value. An object or a list with nothing picked inside it is built empty. */
export interface JsonPick {
  keys?: Record<string, JsonPick>;
  items?: JsonPick;
  /** Receives the value, which its parent then does not keep. */
  take?: (value: unknown) => void;
}

interface OpenValue {
  pick: JsonPick;
  value: unknown[] | Record<string, unknown>;
  key: string;
}

/** Its errors never quote the text. */
export class JsonFault extends Error {
  constructor(readonly isTooLarge: boolean) {
    super("The text is not JSON that can be read.");
  }
}

export class JsonSkimmer {
  /** What has been built so far. */
  readonly document: Record<string, unknown> = {};
  isDone = false;
  private readonly parse = jsonParser({ streamValues: false, maxDepth: MAX_DEPTH, maxPackedLength: MAX_STRING });
  private readonly open: OpenValue[] = [];
  /** How deep it is inside a value that nobody picked. */
  private skipped = 0;

  /** The document must be an object. */
  constructor(private readonly top: JsonPick) {}

  write(text: string): void {
    for (const token of this.tokensIn(text)) {
      const opens = token.name === "startObject" || token.name === "startArray";
      const closes = token.name === "endObject" || token.name === "endArray";
      if (this.skipped) this.skipped += Number(opens) - Number(closes);
      else if (closes) this.close();
      else this.begin(token, opens);
    }
  }

  private tokensIn(text: string): Token[] {
    try {
      const tokens = this.parse(text);
      return tokens === none ? [] : getManyValues(tokens);
    } catch (error) {
      throw new JsonFault(error instanceof RangeError);
    }
  }

  private begin(token: Token, opens: boolean): void {
    const parent = this.open.at(-1);
    if (!parent) return void this.open.push({ pick: this.top, value: this.document, key: "" });
    if (token.name === "keyValue") return void (parent.key = token.value);
    const { keys = {}, items } = parent.pick;
    const pick = Array.isArray(parent.value) ? items : Object.hasOwn(keys, parent.key) ? keys[parent.key] : undefined;
    if (!pick) this.skipped = Number(opens);
    else if (opens) this.open.push({ pick, value: token.name === "startArray" ? [] : {}, key: "" });
    else if ("value" in token) this.place(pick, token.name === "numberValue" ? Number(token.value) : token.value);
  }

  private close(): void {
    const closed = this.open.pop();
    if (closed && this.open.length) this.place(closed.pick, closed.value);
    else this.isDone = true;
  }

  private place({ take }: JsonPick, value: unknown): void {
    const parent = this.open.at(-1);
    if (take || !parent) take?.(value);
    else if (!Array.isArray(parent.value)) parent.value[parent.key] = value;
    else if (parent.value.length < MAX_ITEMS) parent.value.push(value);
  }
}
