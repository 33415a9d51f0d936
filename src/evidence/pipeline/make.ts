// Reads as much of a makefile as it takes to tell which commands a goal runs.
import { cached } from "../../common/collections.js";
import type { Position, Source } from "../../hcl/source.js";
import { blank, resolveDirectory, splitScript } from "./script.js";
import type { PipelineCommand } from "./types.js";

const MAX_EXPANSIONS = 8;
const MAX_LINE = 4000;
const ASSIGNMENT = /^\s*(?:(?:export|override)\s+)*([\w.-]+)\s*(\?|\+|:{1,3})?=(.*)/;
const REFERENCE = /\$[({]([^(){}]*)[)}]/g;
/** As the command, perhaps behind a wrapper, and not as a package to install. */
const CALL = /(?:^(?:(?:then|do|else|if|sudo|time|exec|env|\w+=\S*) )*| -- )g?make(?: (.*)|$)/;
/** Make's options that take a value, of which the first two matter. */
const OPTION = /^(?:(-C|--directory)|(-f|--file|--makefile)|-[IoW])(?:=?(.+))?$/;

interface MakeRule {
  prerequisites: string[];
  recipe: { line: string; at: Position; isOptional: boolean }[];
}

export interface MakeCall {
  directory: string;
  file?: string;
  goals: string[];
  /** From the command line, which outranks the file. */
  variables: [string, string][];
}

export function makeCallOf({ text, directory }: PipelineCommand): MakeCall | undefined {
  const words = CALL.exec(text.replace(/["']|\)\s*$/g, ""));
  if (!words) return undefined;
  const call: MakeCall = { directory, goals: [], variables: [] };
  const rest = words[1]?.split(" ").filter(Boolean) ?? [];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [option, isDirectory, isFile, attached] = OPTION.exec(word) ?? [];
    const value = option && (attached ?? rest.shift() ?? "");
    const [, name, , assigned = ""] = ASSIGNMENT.exec(word) ?? [];
    if (isDirectory) call.directory = resolveDirectory(call.directory, value ?? "");
    else if (isFile) call.file = value;
    else if (/^[-<>\d]/.test(word)) continue;
    else if (name) call.variables.push([name, assigned]);
    else call.goals.push(word);
  }
  return call;
}

/** One run of make. */
export class MakeRun {
  private readonly rules = new Map<string, MakeRule>();
  private readonly variables = new Map([["MAKE", "make"]]);
  private readonly overrides: Map<string, string>;

  constructor(private readonly call: MakeCall) {
    this.overrides = new Map(call.variables);
  }

  /** Takes in a file, and returns the paths that it includes. */
  read(source: Source): string[] {
    const includes: string[] = [];
    /** For each open conditional, whether its current branch is taken, or undefined if that is not known. */
    const branches: (boolean | undefined)[] = [];
    let open: MakeRule[] = [];
    let isDefining = false;
    for (const { 0: whole, index: start } of source.text.replace(/\\\r?\n/g, blank).matchAll(/.+/g)) {
      const line = whole.slice(0, MAX_LINE).replace(/(?:^|\s)#.*/, "");
      const [keyword = "", ...rest] = line.startsWith("\t") ? [] : line.trim().split(/\s+/);
      const isOptional = !branches.every(Boolean);
      const assignment = ASSIGNMENT.exec(line);
      if (isDefining || keyword === "define") isDefining = keyword !== "endef";
      else if (/^ifn?(?:def|eq)\b/.test(keyword)) branches.push(this.holds(line.trim()));
      else if (keyword === "else") branches.push(branches.pop() === false && !rest.length ? true : undefined);
      else if (keyword === "endif") branches.pop();
      else if (line.startsWith("\t") && open.length) {
        for (const { recipe } of open) recipe.push({ line, at: { source, start }, isOptional });
      } else if (/^[-s]?include$/.test(keyword)) includes.push(...this.wordsOf(rest.join(" ")));
      else if (assignment && !isOptional) this.assign(assignment);
      else if (!assignment && line.trim()) open = this.declare(line);
    }
    return includes.map((path) => resolveDirectory(this.call.directory, path));
  }

  /** Those of the goals and of all that they depend on. */
  commands(): PipelineCommand[] {
    const first = [...this.rules.keys()].find((name) => !/^\.|%/.test(name));
    const { goals, directory } = this.call;
    const targets = new Set(goals.length ? goals : this.wordsOf(this.variables.get(".DEFAULT_GOAL") ?? first ?? ""));
    const done = new Set<MakeRule>();
    const commands: PipelineCommand[] = [];
    for (const job of targets) {
      const [rule, stem] = this.ruleFor(job);
      if (!rule || done.has(rule)) continue;
      done.add(rule);
      for (const name of rule.prerequisites) targets.add(name.replace("%", stem));
      for (const { line, at, isOptional } of rule.recipe) {
        const script = this.expand(line.replace(/^[\s@+-]+/, "").replaceAll("$*", () => stem));
        for (const { text, directory: where } of splitScript(script, directory).commands)
          commands.push({ text, directory: where, job, at, isOptional });
      }
    }
    return commands;
  }

  private ruleFor(target: string): [MakeRule | undefined, string] {
    if (this.rules.get(target)?.recipe.length) return [this.rules.get(target), ""];
    for (const [pattern, rule] of this.rules) {
      const [head = "", tail] = pattern.split("%");
      if (tail !== undefined && pattern !== "%" && target.startsWith(head) && target.endsWith(tail))
        return [rule, target.slice(head.length, target.length - tail.length)];
    }
    return [this.rules.get(target), ""];
  }

  private declare(line: string): MakeRule[] {
    const [, targets = "", prerequisites = ""] = /^([^:]*):+([^;]*)/.exec(this.expand(line)) ?? [];
    // With an equals sign, it sets a variable for the target.
    if (prerequisites.includes("=")) return [];
    return this.wordsOf(targets).map((target) => {
      const rule = cached(this.rules, target, () => ({ prerequisites: [], recipe: [] }));
      rule.prerequisites.push(...this.wordsOf(prerequisites));
      return rule;
    });
  }

  private assign([, name = "", operator, value = ""]: RegExpExecArray): void {
    const old = this.variables.get(name);
    if (operator === "?" && old !== undefined) return;
    this.variables.set(name, (operator === "+" ? `${old ?? ""} ${value}` : value).trim().slice(0, MAX_LINE));
  }

  /** Undefined where the environment may decide it. */
  private holds(condition: string): boolean | undefined {
    const [, not, name] = /^if(n?)def\s+(\S+)/.exec(condition) ?? [];
    if (name) return this.overrides.has(name) || this.variables.get(name) ? !not : undefined;
    const [, differs, left, right] = /^if(n?)eq\s*\(([^,$]*),([^,$]*)\)$/.exec(this.expand(condition)) ?? [];
    return left === undefined ? undefined : (left.trim() === right?.trim()) === !differs;
  }

  /** What a function or an unknown variable gives becomes `$_`. */
  private expand(text: string): string {
    const valueOf = (_: string, name: string): string => this.overrides.get(name) ?? this.variables.get(name) ?? "$_";
    for (let round = 0; round < MAX_EXPANSIONS; round++) text = text.replace(REFERENCE, valueOf).slice(0, MAX_LINE);
    return text;
  }

  private wordsOf(text: string): string[] {
    return this.expand(text).match(/[^\s|]+/g) ?? [];
  }
}
