// Finds the policy. A pull request is judged by the base's, so that it cannot switch off its own check.
import { createReadStream } from "node:fs";
import { isAbsolute } from "node:path";
import { buffer } from "node:stream/consumers";
import type { Trees } from "../changes/survey.js";
import { messageOf, UserError } from "../common/errors.js";
import { ancestry, childOf, joinPaths } from "../common/paths.js";
import type { PolicyChange } from "../common/result.js";
import { encode } from "../tree/encoding.js";
import type { Tree } from "../tree/tree.js";
import { describePolicyChange } from "./changes.js";
import { DEFAULT_POLICY, type Policy } from "./policy.js";

const NAMES = [".tflockguard.yml", ".tflockguard.yaml"];
const MAX_BYTES = 2 ** 20;

interface PolicyFile {
  path: string;
  bytes: Buffer;
}

export async function loadPolicy(
  { head, base, scope }: Trees,
  config?: string,
): Promise<{ policy: Policy; changes: PolicyChange[] }> {
  if (config !== undefined && isAbsolute(config)) {
    const bytes = await buffer(createReadStream(config, { end: MAX_BYTES })).catch((error: unknown) => {
      throw new UserError(`The config file ${config} cannot be read: ${messageOf(error)}`);
    });
    return { policy: await parse({ path: config, bytes }), changes: [] };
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
  if (!base || before === after || (before && after?.bytes.equals(before.bytes)))
    return { policy: proposed, changes: [] };
  // A base that cannot be read must not block the pull request that mends it.
  const current = before && (await parse(before).catch(() => undefined));
  const file = (after ?? before)?.path ?? "";
  return { policy: current ?? proposed, changes: describePolicyChange(file, current, after && proposed) };
}

async function find(tree: Tree, paths: string[]): Promise<PolicyFile | undefined> {
  const path = paths.find((candidate) => tree.entryAt(candidate) ?? tree.fileAt(candidate));
  if (path === undefined) return undefined;
  await tree.load([path]);
  if (!tree.fileAt(path)) throw new UserError(`${path} must be a file inside the repository.`);
  const text = tree.text(path);
  if (text === undefined) throw tooLarge(path);
  return { path, bytes: encode(text) };
}

async function parse({ path, bytes }: PolicyFile): Promise<Policy> {
  if (bytes.length > MAX_BYTES) throw tooLarge(path);
  return (await import("./parse.js")).readPolicy(bytes, path);
}

function tooLarge(path: string): UserError {
  return new UserError(
    `${path} is larger than 1 MB, which is the limit. Cover more with fewer globs, or use ignore comments.`,
  );
}
