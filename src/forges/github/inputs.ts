import path from "node:path";
import { UserError } from "../../common/errors.js";
import { joinPaths } from "../../common/paths.js";
import type { Options } from "../../common/options.js";
import { code } from "../../common/wording.js";
import { COMMENT_MODES, type CommentMode } from "../comment.js";
import type { JobContext } from "./context.js";
import type { Runner } from "./runner.js";

export interface Inputs {
  token: string;
  /** The `path` input, normalised so that `./live/` and `live` share one comment. */
  scope: string;
  comment: CommentMode;
  checkRun: boolean;
  suggestions: boolean;
  sarifFile?: string;
  acceptLabel?: string;
  settings: Options;
}

export function readInputs(runner: Runner, { workspace, serverUrl }: JobContext): Inputs {
  const optional = (name: string): string | undefined => runner.input(name) || undefined;
  const choice = <T extends string>(name: string, choices: readonly T[]): T | undefined => {
    const value = runner.input(name);
    const chosen = choices.find((each) => each === value.toLowerCase());
    if (chosen || !value) return chosen;
    throw new UserError(`The input ${code(name)} is ${code(value)}. Use one of: ${choices.join(", ")}.`);
  };
  const flag = (name: string): boolean => choice(name, ["true", "false"]) === "true";
  // A comma inside braces belongs to a glob.
  const list = (name: string): string[] => runner.input(name).match(/(?:\{[^{}]*\}|[^\s,])+/g) ?? [];

  const token = runner.input("github-token");
  const config = optional("config");
  const sarifFile = optional("sarif-file");
  return {
    token,
    scope: scopeOf(runner.input("path"), workspace),
    comment: choice("comment", COMMENT_MODES) ?? "auto",
    checkRun: flag("check-run"),
    suggestions: flag("suggestions"),
    sarifFile: sarifFile && path.resolve(workspace, sarifFile),
    acceptLabel: optional("accept-label"),
    settings: {
      // A policy in the workspace is named as a file of the repository, so that the base's version of it applies.
      config: config && (inRepository(config, workspace) ?? path.resolve(workspace, config)),
      failOn: choice("fail-on", ["error", "warning", "never"]),
      offline: flag("offline"),
      probe: list("probe"),
      plans: plansOf(runner.input("plans"), workspace),
      registryHosts: list("registry-hosts"),
      // Release notes come from github.com, which must never see an Enterprise Server's token.
      githubToken: serverUrl === "https://github.com" && token ? token : undefined,
    },
  };
}

function inRepository(file: string, workspace: string): string | undefined {
  const relative = path.relative(workspace, path.resolve(workspace, file));
  const normal = joinPaths(relative.replaceAll(path.sep, "/"));
  return path.isAbsolute(relative) || normal.split("/")[0] === ".." ? undefined : normal;
}

function scopeOf(input: string, workspace: string): string {
  const scope = inRepository(input, workspace);
  if (scope !== undefined) return scope;
  throw new UserError(`The input \`path\` is ${code(input)}. Give a directory in the repository, such as \`infra\`.`);
}

function plansOf(input: string, workspace: string): Record<string, string> {
  const lines = input.split("\n").filter((line) => line.trim());
  return Object.fromEntries(
    lines.map((line) => {
      const [, root, file] = /^([^=]+)=(.+)$/.exec(line.trim()) ?? [];
      if (root && file) return [joinPaths(root.trim()), path.resolve(workspace, file.trim())];
      throw new UserError(`The input \`plans\` has the line ${code(line)}. Write ROOT=FILE on each line.`);
    }),
  );
}
