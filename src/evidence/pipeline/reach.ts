// Follows a pipeline into the local actions, workflows, included files and make targets that it runs.
import { cached, groupBy, perObject } from "../../common/collections.js";
import { globFault, globMatcher } from "../../common/globs.js";
import { childOf, joinPaths } from "../../common/paths.js";
import { Source } from "../../hcl/source.js";
import type { Tree } from "../../tree/tree.js";
import { ACTION_FILES, isWorkflow, MAKEFILES } from "./files.js";
import { type MakeCall, makeCallOf, MakeRun } from "./make.js";
import type { PipelineCommand } from "./types.js";
import { yamlCommands } from "./yaml.js";

/** What one pipeline may cost. A makefile is read anew for each call, since its arguments change what it says. */
const MAX_CALLS = 2000;
const MAX_CHARACTERS = 20_000_000;

export interface PipelineReach {
  /** What each job runs. */
  jobs: PipelineCommand[][];
  /** Every file that was read, and every symlink on the way. */
  paths: Set<string>;
}

const parsedIn = perObject<Tree, Map<string, PipelineCommand[]>>(() => new Map());

export async function reachOf(tree: Tree, entry: string): Promise<PipelineReach> {
  const paths = new Set<string>();
  let [calls, characters] = [0, 0];
  const open = async (...candidates: string[]): Promise<Source | undefined> => {
    const found = candidates.find((path) => tree.fileAt(path));
    if (found === undefined || calls++ > MAX_CALLS || characters > MAX_CHARACTERS) return undefined;
    const { path, links } = tree.resolve(found);
    for (const read of [path, ...links]) paths.add(read);
    await tree.load([path]);
    const text = tree.text(path) ?? "";
    characters += text.length;
    return new Source(found === entry ? entry : path, text);
  };
  const inYaml = async (candidates: string[], inputs?: string[]): Promise<PipelineCommand[]> => {
    const source = await open(...candidates);
    if (!source) return [];
    // Many workflows call one that is also read for itself.
    return cached(parsedIn(tree), [source.path, ...(inputs ?? [])].join("\0"), () => yamlCommands(source, inputs));
  };

  const inMake = async (call: MakeCall): Promise<PipelineCommand[]> => {
    const run = new MakeRun(call);
    const main = await open(...(call.file ? [call.file] : MAKEFILES).map((name) => joinPaths(call.directory, name)));
    const included = new Set(main && run.read(main));
    for (const path of included) {
      const source = await open(path);
      for (const next of source ? run.read(source) : []) included.add(next);
    }
    return run.commands();
  };

  const calledBy = async (command: PipelineCommand): Promise<PipelineCommand[]> => {
    const [verb, target = "", ...inputs] = command.text.split(" ");
    const path = joinPaths(".", target);
    if (verb === "uses")
      return target.startsWith("./") ? inYaml([path, ...ACTION_FILES.map((name) => childOf(path, name))], inputs) : [];
    if (verb === "local") return (await Promise.all(includedBy(tree, path).map((file) => inYaml([file])))).flat();
    const call = makeCallOf(command);
    return call ? inMake(call) : [];
  };

  const jobsIn = (commands: PipelineCommand[]): PipelineCommand[][] => [
    ...groupBy(commands, ({ job }) => job).values(),
  ];
  const jobs = jobsIn(await inYaml([entry]));
  const withOwnJobs = new Set<string>();
  // Both lists grow as they are walked.
  for (const commands of jobs) {
    const inThisJob = new Set<string>();
    for (const command of commands) {
      const [verb, target = ""] = command.text.split(" ");
      const hasJobs = verb === "local" || (verb === "uses" && isWorkflow(joinPaths(target)));
      const followed = hasJobs ? withOwnJobs : inThisJob;
      if (followed.size === followed.add(`${command.directory} ${command.text}`).size) continue;
      const called = await calledBy(command);
      if (hasJobs) for (const job of jobsIn(called)) jobs.push(job);
      else for (const next of called) commands.push({ ...next, isOptional: next.isOptional || command.isOptional });
    }
  }
  return { jobs, paths };
}

/** In GitLab's patterns, `**.yml` reaches into directories. */
function includedBy(tree: Tree, pattern: string): string[] {
  const glob = pattern.replace(/\*\*(?=\.)/, "**/*");
  if (!glob.includes("*") || glob.includes("{") || globFault(glob)) return [pattern];
  const matches = globMatcher([glob]);
  return Array.from(tree.entries(), ({ path }) => path).filter((path) => /\.ya?ml$/.test(path) && matches(path));
}
