// The commands in a GitHub workflow or action, a GitLab pipeline or an atlantis.yaml.
import { type Document, isMap, isPair, isScalar, isSeq, parseDocument, type Scalar, visit } from "yaml";
import type { Source } from "../../hcl/source.js";
import { isAtlantis } from "./files.js";
import { blank, resolveDirectory, splitScript } from "./script.js";
import type { PipelineCommand } from "./types.js";

const SCRIPT_KEY = /^(run|(before_|after_)?script|\..*)$/;
const UPGRADE_INPUT = /^[\s${(]*inputs\.([\w-]*upgrade[\w-]*)(?:\s*==\s*'?true'?)?[\s)}]*$/i;

/** A scalar, with the keys and the nodes that lead to it. */
interface YamlLeaf {
  node: Scalar;
  keys: string[];
  above: readonly unknown[];
}

/** `given` are the inputs that the caller of a local action switches on. */
export function yamlCommands(source: Source, given: string[] = []): PipelineCommand[] {
  const document = parseDocument(source.text, { uniqueKeys: false });
  const leaves: YamlLeaf[] = [];
  visit(document, {
    Scalar(role, node, above) {
      const keys = above.flatMap((pair) => (isPair(pair) && isScalar(pair.key) ? [String(pair.key.value)] : []));
      if (role !== "key") leaves.push({ node, keys, above });
    },
  });
  return isAtlantis(source.path) ? atlantisCommands(source, leaves) : jobCommands(source, document, leaves, given);
}

function jobCommands(source: Source, document: Document, leaves: YamlLeaf[], given: string[]): PipelineCommand[] {
  /** GitLab runs the items of a script in one shell. */
  const shells = new Map<unknown, string>();
  return leaves.flatMap(({ node, keys, above }): PipelineCommand[] => {
    const { value } = node;
    const key = keys.at(-1) ?? "";
    if (typeof value !== "string") return [];
    const job = (keys[0] === "jobs" ? keys[1] : keys[0]) ?? "";
    const step = above.findLast(isMap);
    const setting = (text: string): PipelineCommand[] => [{ text, job, at: startOf(source, node), directory: "." }];
    if (key === "uses") return setting([key, value, ...inputsSwitchedOn(step?.get("with"))].join(" "));
    if (key === "TF_CLI_ARGS_init") return setting(`${key} ${value}`);
    if (/^include(\.local)?$/.test(keys.join("."))) return setting(`local ${value}`);
    if (!SCRIPT_KEY.test(key)) return [];

    const defaults = [["jobs", job], []].map((at) => document.getIn([...at, "defaults", "run", "working-directory"]));
    const written = [step?.get("working-directory"), ...defaults].find((text) => typeof text === "string");
    const shell = isSeq(above.at(-1)) ? above.at(-1) : node;
    const { commands, directory } = scriptOf(
      source,
      node,
      job,
      shells.get(shell) ?? resolveDirectory(".", written ?? "."),
    );
    shells.set(shell, directory);
    const input = job === "runs" ? UPGRADE_INPUT.exec(String(step?.get("if")))?.[1] : undefined;
    const isOptional = !!input && !given.includes(input) && !isOn(document.getIn(["inputs", input, "default"]));
    return commands.map((command) => ({ ...command, isOptional }));
  });
}

/** Only the workflows that a project names count. Without a list of projects, the server may choose any. */
function atlantisCommands(source: Source, leaves: YamlLeaf[]): PipelineCommand[] {
  const hasProjects = leaves.some(({ keys }) => keys[0] === "projects");
  const named = new Set([
    "default",
    ...leaves.flatMap(({ keys, node }) => (keys.at(-1) === "workflow" ? node.value : [])),
  ]);
  return leaves.flatMap(({ node, keys: [top, job = "", stage = "", ...rest], above }): PipelineCommand[] => {
    if (top !== "workflows" || !/^(plan|apply)$/.test(stage) || (hasProjects && !named.has(job))) return [];
    const step = rest.slice(1).join(".");
    // Each step runs in the directory of a project.
    if (step === "run" || step === "run.command") return scriptOf(source, node, job, "$").commands;
    const isInitSetting = step === "env.value" && above.findLast(isMap)?.get("name") === "TF_CLI_ARGS_init";
    const text = `TF_CLI_ARGS_init ${String(node.value)}`;
    return step === "init.extra_args" || isInitSetting
      ? [{ text, job, at: startOf(source, node), directory: "$" }]
      : [];
  });
}

/** Works on the script as it is written, and keeps its length, so that offsets lead back to lines. */
function scriptOf(
  source: Source,
  node: Scalar,
  job: string,
  from: string,
): { commands: PipelineCommand[]; directory: string } {
  const [start = 0, end = 0] = node.range ?? [];
  const script = source.text
    .slice(start, end)
    .replace(/^[|>].*|^["']|["']$|\\\r?\n|(?<=^|\s)#.*/g, blank)
    .replace(/\$\{\{[^}\n]{0,200}\}\}/g, (expression) => "$".padEnd(expression.length, "_"));
  const { commands, directory } = splitScript(
    node.type === "BLOCK_LITERAL" ? script : script.replace(/\r?\n/g, blank),
    from,
  );
  return {
    commands: commands.map(({ offset, ...command }) => ({ ...command, job, at: { source, start: start + offset } })),
    directory,
  };
}

function startOf(source: Source, { range }: Scalar): PipelineCommand["at"] {
  return { source, start: range?.[0] ?? 0 };
}

function inputsSwitchedOn(inputs: unknown): string[] {
  return isMap(inputs) ? inputs.items.filter(({ value }) => isOn(String(value))).map(({ key }) => String(key)) : [];
}

function isOn(value: unknown): boolean {
  return value === true || value === "true";
}
