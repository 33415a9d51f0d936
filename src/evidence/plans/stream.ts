// A plan holds secrets, so no message here quotes it.
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { UserError } from "../../common/errors.js";
import { code, figure } from "../../common/wording.js";
import { type Plan, PlanTally } from "./plan.js";
import { JsonFault, JsonSkimmer } from "./skim.js";

const MAX_MEGABYTES = 200;
const MAX_NAMES = 100_000;
const REMEDY = "Run `terraform plan -out=tfplan`, then `terraform show -json tfplan > plan.json`, and pass that file.";
const SPLIT = "Split the root, or leave its plan out.";

type Refuse = (cause: string, remedy?: string) => never;

export async function streamPlan(file: string): Promise<Plan> {
  const refuse: Refuse = (cause, remedy = REMEDY) => {
    throw new UserError(`The plan ${code(file)} ${cause}. ${remedy}`);
  };
  const finder = new PlanFinder(refuse);
  try {
    for await (const text of textOf(file, refuse))
      for (const piece of text.match(/[^\n]*\n|[^\n]+/g) ?? []) finder.write(piece);
  } catch (error) {
    const { syscall, code: reason } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    refuse(
      reason === "ENOENT" ? "does not exist" : reason === "EISDIR" ? "is a directory" : `cannot be read (${reason})`,
    );
  }
  return finder.end();
}

async function* textOf(file: string, refuse: Refuse): AsyncGenerator<string> {
  const checkSize = (bytes: number): void => {
    if (bytes > MAX_MEGABYTES * 2 ** 20) refuse(`is larger than ${MAX_MEGABYTES} MB, which is the limit`, SPLIT);
  };
  checkSize((await stat(file)).size);
  const stream = createReadStream(file);
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const bytes of stream as AsyncIterable<Buffer>) {
    // A pipe has no size beforehand.
    checkSize(stream.bytesRead);
    if (!decoder && bytes.toString("latin1", 0, 2) === "PK") refuse("is a binary plan or a zip file, not JSON");
    if (!decoder && bytes[0] === 0x1f && bytes[1] === 0x8b) refuse("is compressed with gzip");
    decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? "utf-8");
    yield decoder.decode(bytes, { stream: true });
  }
}

/** The wrappers of setup-terraform and Terragrunt put log lines, some of them JSON, around the plan. */
class PlanFinder {
  private current?: { skimmer: JsonSkimmer; tally: PlanTally };
  private plan?: Plan;
  /** What the file is, if no plan turns up. */
  private cause?: string;
  private hasText = false;
  private startsLine = true;
  private line = 0;

  constructor(private readonly refuse: Refuse) {}

  /** `piece` is a line, or part of one. */
  write(piece: string): void {
    if (!this.current && (this.hasText ? this.startsLine && piece.startsWith("{") : /^\s*\{/.test(piece))) {
      const tally = new PlanTally();
      this.current = { tally, skimmer: new JsonSkimmer(tally.picks()) };
    }
    if (!this.hasText && piece.includes("\0")) this.refuse("is not text in UTF-8, or in UTF-16 with a byte order mark");
    this.hasText ||= /\S/.test(piece);
    this.line += Number(this.startsLine);
    this.startsLine = piece.endsWith("\n");
    if (!this.current) return;
    const { skimmer, tally } = this.current;
    try {
      skimmer.write(piece);
    } catch (error) {
      if (!(error instanceof JsonFault)) throw error;
      if (error.isTooLarge)
        this.refuse("nests deeper than 1,000 or has a value over 64 MB, which are the limits", SPLIT);
      return this.giveUp(`is cut short or is not valid JSON, in line ${this.line}`);
    }
    if (tally.size > MAX_NAMES)
      this.refuse(
        `replaces or destroys more than ${figure(MAX_NAMES)} resources and arguments, which is the limit`,
        SPLIT,
      );
    if (skimmer.isDone) this.judge(skimmer, tally);
  }

  end(): Plan {
    if (this.current) this.giveUp("is cut short or is not valid JSON");
    return this.plan ?? this.refuse(this.cause ?? (this.hasText ? "is not a JSON plan" : "is empty"));
  }

  /** A log line may start with a brace and be no JSON. A plan may not. */
  private giveUp(cause: string): void {
    if (this.current?.skimmer.document.format_version !== undefined) this.refuse(cause);
    this.cause ??= cause;
    this.current = undefined;
  }

  private judge({ document }: JsonSkimmer, tally: PlanTally): void {
    this.current = undefined;
    const has = (...keys: string[]): boolean => keys.some((key) => key in document);
    if (has("@level")) this.cause ??= "is the log of `plan -json`, which does not say what forces a replacement";
    else if (!has("planned_values", "resource_changes", "errored"))
      this.cause ??= has("lineage", "values", "format_version") ? "is a state, not a plan" : "is JSON, but not a plan";
    else if (this.plan) this.refuse("holds several documents, and each root needs a file of its own");
    else if (typeof document.format_version === "string" && !/^[01]\./.test(document.format_version))
      this.refuse("is in a newer format than tflockguard can read", "Update tflockguard.");
    else if (tally.isMalformed || !Array.isArray(document.resource_changes ?? []))
      this.refuse("has `resource_changes` that are not as Terraform writes them");
    else this.plan = tally.planOf(document);
  }
}
