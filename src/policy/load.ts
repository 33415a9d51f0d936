// Finds the policy. A pull request is judged by the base's, so that it cannot switch off its own check.
import { readFile } from "node:fs/promises";
import { isAbsolute } from "node:path";
import type { Trees } from "../changes/survey.js";
import { messageOf, UserError } from "../common/errors.js";
import { ancestry, childOf, joinPaths } from "../common/paths.js";
import type { PolicyChange } from "../common/result.js";
import { encode } from "../tree/encoding.js";
import type { Tree } from "../tree/tree.js";
import { describePolicyChange } from "./changes.js";
import { DEFAULT_POLICY, type Policy } from "./policy.js";

const NAMES = [".tflockguard.yml", ".tflockguard.yaml"];

interface PolicyFile {
  path: string;
  text: string;
}

export async function loadPolicy(
  { head, base, scope }: Trees,
  config?: string,
): Promise<{ policy: Policy; changes: PolicyChange[] }> {
  if (config !== undefined && isAbsolute(config)) {
    const bytes = await readFile(config).catch((error: unknown) => {
      throw new UserError(`The config file ${config} cannot be read: ${messageOf(error)}`);
    });
    return { policy: await parse({ path: config, text: decodeYaml(bytes) }), changes: [] };
  }
  const paths =
    config === undefined
      ? ancestry(scope).flatMap((directory) => NAMES.map((name) => childOf(directory, name)))
      : [joinPaths(config)];
  const [before, after] = [base && (await find(base, paths)), await find(head, paths)];
  if (config !== undefined && !before && !after)
    throw new UserError(`The config file ${config} is not in the repository. Check its path, and commit it.`);

  // The head's is read even where it does not apply yet: merged broken, it would stop every later run.
  const proposed = after ? await parse(after) : DEFAULT_POLICY;
  if (!base || before?.text === after?.text) return { policy: proposed, changes: [] };
  // A base that cannot be read must not block the pull request that mends it.
  const current = before && (await parse(before).catch(() => undefined));
  const file = (after ?? before)?.path ?? "";
  return { policy: current ?? proposed, changes: describePolicyChange(file, current, after && proposed) };
}

async function find(tree: Tree, paths: string[]): Promise<PolicyFile | undefined> {
  const path = paths.find((candidate) => tree.entryAt(candidate) ?? tree.fileAt(candidate));
  if (path === undefined) return undefined;
  await tree.load([path]);
  const text = tree.text(path);
  if (text === undefined) throw new UserError(`${path} must be a file of at most 10 MB inside the repository.`);
  return { path, text: decodeYaml(encode(text)) };
}

/** YAML allows UTF-16, which is what Windows PowerShell writes. */
function decodeYaml(bytes: Buffer): string {
  const encoding =
    bytes[0] === 0xfe || bytes[0] === 0 ? "utf-16be" : bytes[0] === 0xff || bytes[1] === 0 ? "utf-16le" : "utf-8";
  return new TextDecoder(encoding).decode(bytes);
}

async function parse({ path, text }: PolicyFile): Promise<Policy> {
  const { parsePolicy } = await import("./parse.js");
  return parsePolicy(text, path);
}
