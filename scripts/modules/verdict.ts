// What real `terraform get` and `validate` reject in one example.
import { createHash } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import path from "node:path";
import { nameOf } from "../../src/common/paths.js";
import { applyEdits } from "../../src/hcl/edits.js";
import { allAttributes, attributeNames, referencesIn } from "../../src/hcl/references.js";
import { Source } from "../../src/hcl/source.js";
import { DiskCache } from "../../src/net/cache.js";
import { writeFiles } from "../../test/support/files.js";
import { runProgram } from "../locks/programs.js";
import { blocksIn, type Texts, UNKNOWN } from "./reduce.js";

export interface TerraformVerdict {
  /** Each as "module.NAME KIND NAME", where the kind is `input`, `output` or `directory`. */
  callErrors: string[];
  /** What it says of anything else. */
  others: string[];
  /** It got to the end of the example, with nothing left that could hide a further error. */
  isComplete: boolean;
}

interface Diagnostic {
  severity: string;
  summary: string;
  detail: string;
  range?: { filename: string; start: { line: number; byte?: number } };
}

/** An error, and the edit that takes it out of the way. */
interface Reading {
  callError?: string;
  edit?: { start: number; end: number; text: string };
}

const MAX_ROUNDS = 40;
const UNREADABLE = "Unreadable module directory";
const REJECTED_VALUE = /^(Invalid value for (input )?variable|Required variable not set)$/;

export class Judge {
  /** `cache` must be one that only this Terraform and these providers have written to. */
  constructor(
    private readonly scratch: string,
    private readonly env: Record<string, string>,
    private readonly cache: DiskCache,
  ) {}

  /** `files` are the example's and the modules', by path. */
  async verdictOn(files: Texts, example: string): Promise<TerraformVerdict> {
    const key = createHash("sha256")
      .update(JSON.stringify([files, example]))
      .digest("hex");
    const verdict =
      (await this.cache.read<TerraformVerdict>("modules", key)) ?? (await this.ask({ ...files }, example));
    await this.cache.write("modules", key, verdict);
    return verdict;
  }

  /** Terraform stops at the first call that it rejects, so each error is edited away and it is asked again. */
  private async ask(files: Texts, example: string): Promise<TerraformVerdict> {
    const top = mkdtempSync(path.join(this.scratch, "example-"));
    const [callErrors, others] = [new Set<string>(), new Set<string>()];
    let isComplete = false;
    writeFiles(top, files);
    for (let round = 0, isInstalled = false; round < MAX_ROUNDS; round++) {
      const refused: Diagnostic[] = isInstalled ? [] : await this.get(path.join(top, example));
      isInstalled = !refused.length;
      const diagnostics = isInstalled ? await this.validate(path.join(top, example)) : refused;
      isComplete = !diagnostics.length;
      const edits = new Map<string, NonNullable<Reading["edit"]>[]>();
      for (const diagnostic of diagnostics) {
        const name = diagnostic.range?.filename ?? "";
        const file = `${example}/${name}`;
        const { callError, edit } = (name === nameOf(name) && files[file] && read(diagnostic, files[file])) || {};
        if (callError) callErrors.add(callError);
        // A missing directory is told twice, once without a place.
        else if (diagnostic.summary !== UNREADABLE)
          others.add(`${diagnostic.summary} (${nameOf(name)}): ${diagnostic.detail.slice(0, 200).split("\n")[0]}`);
        const made = edits.get(file) ?? [];
        const clashes = made.some(({ start, end, text }) =>
          edit && start === end
            ? edit.start === start && edit.text === text
            : edit && edit.start < end && start < edit.end,
        );
        if (edit && !clashes) edits.set(file, [...made, edit]);
      }
      if (!edits.size) break;
      for (const [file, made] of edits)
        writeFiles(top, { [file]: (files[file] = applyEdits(files[file] ?? "", made)) });
    }
    rmSync(top, { recursive: true });
    return { callErrors: [...callErrors], others: [...others], isComplete };
  }

  /** It has no JSON output. */
  private async get(directory: string): Promise<Diagnostic[]> {
    const { status, stderr } = await runProgram(["terraform", "get", "-no-color"], directory, this.env);
    const errors = status ? stderr.split(/^Error: /m).slice(1) : [];
    return errors.map((error) => {
      const [summary = "", ...paragraphs] = error.split("\n\n");
      const prose = paragraphs.filter((paragraph) => !paragraph.startsWith(" "));
      const detail = prose.join(" ").replace(/\s+/g, " ");
      const [, filename, line] =
        /^ {2}on (\S+) line (\d+)/m.exec(error) ?? /be read for module \S+ at (\S+):(\d+)/.exec(detail) ?? [];
      return {
        severity: "error",
        summary,
        detail,
        range: filename ? { filename, start: { line: Number(line) } } : undefined,
      };
    });
  }

  private async validate(directory: string): Promise<Diagnostic[]> {
    const { stdout } = await runProgram(["terraform", "validate", "-json"], directory, this.env);
    return (JSON.parse(stdout) as { diagnostics: Diagnostic[] }).diagnostics.filter(
      ({ severity }) => severity === "error",
    );
  }
}

function read({ summary, detail, range }: Diagnostic, text: string): Reading {
  const { line = 1, byte } = range?.start ?? {};
  const lineStart = new Source("", text).offsetOf(line);
  const at =
    byte === undefined
      ? lineStart + text.slice(lineStart).search(/\S/)
      : Buffer.from(text).toString("utf8", 0, byte).length;
  const block = blocksIn(text).find(({ end }) => at < end);
  if (!block) return {};
  const call = block.type === "module" && `module.${block.labels[0]}`;
  const quoted = /"(.*?)"/.exec(detail)?.[1];
  if (call && summary === UNREADABLE) return { callError: `${call} directory` };
  if (call && summary === "Missing required argument") {
    const edit = { start: block.bodyStart, end: block.bodyStart, text: `\n${quoted} = ${UNKNOWN}\n` };
    return { callError: `${call} input ${quoted}`, edit };
  }
  const attribute = allAttributes(block).find(({ start, end }) => start <= at && at < end);
  if (!attribute) return {};
  const { name, start, valueStart, end } = attribute;
  const asUnknown = { start: valueStart, end, text: UNKNOWN };
  if (summary === "Unsupported argument")
    return { callError: call ? `${call} input ${name}` : undefined, edit: { start, end, text: "" } };
  if (call && REJECTED_VALUE.test(summary)) return { callError: `${call} input ${name}`, edit: asUnknown };
  const reference = referencesIn(attribute)
    .filter((each) => each.start <= at)
    .sort((a, b) => b.start - a.start)[0];
  const [called, output] = attributeNames(reference?.steps ?? []);
  if (summary === "Unsupported attribute" && reference?.root === "module" && output === quoted) {
    const edit = { start: reference.start, end: reference.start, text: `${UNKNOWN}.` };
    return { callError: `module.${called} output ${output}`, edit };
  }
  return { edit: text.slice(valueStart, end) === UNKNOWN ? undefined : asUnknown };
}
