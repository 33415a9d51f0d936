import { unique } from "../common/collections.js";
import { UserError } from "../common/errors.js";
import { planLocks } from "../edits/lock/plan.js";
import type { EstatePlan } from "../edits/plan.js";
import { planUpgrade } from "../edits/upgrade/plan.js";
import { writeChanges } from "../edits/write.js";
import { withRun } from "../net/run.js";
import { renderLocks, renderUpgrade } from "../report/estate-edits.js";
import { encode } from "../tree/encoding.js";
import type { Command, Outcome } from "./command.js";
import { parseFlags } from "./flags.js";
import { COMMON_FLAGS, requestOf, REVIEW_FLAGS } from "./request.js";

const FLAGS = {
  ...COMMON_FLAGS,
  "registry-host": REVIEW_FLAGS["registry-host"],
  platform: { type: "string", multiple: true },
  "dry-run": { type: "boolean", default: false },
} as const;

export const lock: Command = async (args, terminal) => {
  const { values, positionals } = parseFlags(args, FLAGS, 1);
  const platforms = platformsOf(values.platform);
  const [trees, settings] = await requestOf(values, positionals[0] ?? ".", terminal);
  const plan = await withRun(settings, (run) => planLocks(trees, run, platforms));
  return carryOut(plan, trees.top, values["dry-run"], renderLocks);
};

export const upgrade: Command = async (args, terminal) => {
  const { values, positionals } = parseFlags(args, { ...FLAGS, probe: REVIEW_FLAGS.probe }, 3);
  const [provider, version, directory = "."] = positionals;
  if (!provider || !version)
    throw new UserError('upgrade needs a provider and a version, as in "tflockguard upgrade hashicorp/aws 6.0.0".');
  const platforms = platformsOf(values.platform);
  const [trees, settings] = await requestOf(values, directory, terminal);
  const plan = await withRun(settings, (run) => planUpgrade(trees, { provider, version }, run, platforms));
  return carryOut(plan, trees.top, values["dry-run"], renderUpgrade);
};

function carryOut<Plan extends EstatePlan>(
  plan: Plan,
  top: string,
  dryRun: boolean,
  render: (plan: Plan, dryRun: boolean) => string,
): Outcome {
  if (!dryRun) writeChanges(top, plan.files);
  return { output: encode(render(plan, dryRun)), status: plan.declined.size ? 1 : 0 };
}

function platformsOf(flags: string[] | undefined): string[] | undefined {
  const platforms = flags?.flatMap((flag) => flag.split(",")).map((platform) => platform.trim().toLowerCase());
  const wrong = platforms?.find((platform) => !/^[a-z]+_[a-z\d]+$/.test(platform));
  if (wrong !== undefined) throw new UserError(`--platform cannot be "${wrong}". Give OS_ARCH, such as linux_amd64.`);
  return platforms && unique(platforms);
}
