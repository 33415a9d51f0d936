// Asks real `terraform` about many expressions at once.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

/** `json` is of a tuple that holds the value, and `type` is as the console prints it, without white space. */
export type ConsoleAnswer = { json: string; type: string } | "error" | "unknown" | "crash";

function inModule<T>(configuration: string, use: (run: (args: string[], input?: string) => string) => T): T {
  const cwd = mkdtempSync(path.join(tmpdir(), "tflockguard-console-"));
  try {
    writeFileSync(path.join(cwd, "main.tf"), configuration);
    return use((args, input = "") => {
      const env = { PATH: process.env.PATH, HOME: cwd, CHECKPOINT_DISABLE: "1" };
      const { stdout, error } = spawnSync("terraform", args, { cwd, env, input, encoding: "utf8", maxBuffer: 1 << 28 });
      if (error) throw error;
      // On a busy machine it reports on the lock among the results.
      return stdout.replace(/^(Acquiring|Releasing) state lock.*\n/gm, "");
    });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

export function terraformVersion(): string {
  return inModule("", (run) => run(["version"]).split("\n")[0] ?? "");
}

/** The lines on which `terraform validate` finds an error. */
export function rejectedLines(configuration: string): Set<number> {
  const { diagnostics } = inModule(configuration, (run) => JSON.parse(run(["validate", "-json"]))) as {
    diagnostics: { severity: string; range: { start: { line: number } } }[];
  };
  return new Set(diagnostics.filter(({ severity }) => severity === "error").map(({ range }) => range.start.line));
}

/** The console prints only its last result and stops at an error, so each expression becomes a local inside `try`. */
export function askConsole(declarations: string, expressions: string[]): ConsoleAnswer[] {
  if (!expressions.length) return [];
  const locals = expressions.map((text, index) => `asked_${index} = try([\n${text}\n], null)\n`);
  const table = (cell: (local: string) => string): string =>
    `{${expressions.map((_, index) => `asked_${index} = ${cell(`local.asked_${index}`)}`).join()}}`;
  const [values, types] = inModule(`${declarations}\nlocals {\n${locals.join("")}}\n`, (run) => {
    const encoded = table((local) => `nonsensitive(sensitive(base64encode(try(jsonencode(${local}), "[]"))))`);
    return [run(["console"], encoded), run(["console"], `type(${table((local) => local)})`)];
  });
  const valueOf = new Map([...values.matchAll(/^ {2}"asked_(\d+)" = (.*)/gm)].map(([, index, text]) => [index, text]));
  const typeOf = new Map(types.split(/^ {4}asked_/m).map((text) => [/^\d+/.exec(text)?.[0], text]));
  if (valueOf.size < expressions.length || typeOf.size <= expressions.length) {
    // Some faults get past `try`, and spoil the batch.
    if (expressions.length === 1) return ["crash"];
    const half = expressions.length >> 1;
    return [expressions.slice(0, half), expressions.slice(half)].flatMap((part) => askConsole(declarations, part));
  }
  return expressions.map((_, index) => {
    const printed = valueOf.get(String(index)) ?? "";
    if (!printed.startsWith('"')) return "unknown";
    const json = Buffer.from(printed, "base64").toString();
    // JSON has no infinity.
    if (json === "[]") return "unknown";
    const type = typeOf.get(String(index))?.replace(/\s/g, "").replaceAll(",)", ")") ?? "";
    return json === "null" ? "error" : { json, type: type.replace(/^\d+:tuple\(\[|,\]\),(\}\))?$/g, "") };
  });
}
