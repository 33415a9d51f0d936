// Says why a provider upgrade was not examined in full, and what would close the gap.
import { type ProviderState, quoteChoice, releaseOf } from "../changes/providers.js";
import type { Options } from "../common/options.js";
import type { Gap } from "../common/result.js";
import { shellLine } from "../common/shell.js";
import { code, listOf } from "../common/wording.js";
import type { ImpactReport, Lack } from "../impact/types.js";
import { shortName } from "../terraform/provider-address.js";

export interface Unexamined {
  before: ProviderState;
  after: ProviderState;
  report?: ImpactReport;
  /** Its binaries may be run. */
  isAllowed: boolean;
  /** Why they could not be. */
  failure?: Gap;
}

/** `shortfall` is for a table's row. It is undefined, and there are no gaps, where nothing is missing. */
export function explainShortfall(upgrade: Unexamined, options: Options): { shortfall?: string; found: Gap[] } {
  const { before, after, report, failure } = upgrade;
  const name = shortName(after.address);
  const [from, to] = [before, after].map((side) => releaseOf(side)?.text ?? quoteChoice(side));
  const move = `${code(name)} ${from} to ${to}`;
  const isResolved = Boolean(releaseOf(before) && releaseOf(after));
  const [advice, remedy] = remedyFor(upgrade, isResolved, options);
  const causes = report
    ? report.lacks.map((lack) => describe(lack, move))
    : [["no facts", `There are no provider facts for ${move}, so what it breaks or replaces was not checked.`]];
  if (!isResolved && report)
    causes.unshift([
      "newest release unknown",
      `It is not known which releases the ranges of ${move} select, so the newest bundled ones were compared.`,
    ]);
  // Offline, a named provider whose bundled facts suffice lacks only the validation that no offline run has.
  const failures = failure && (failure.code !== "offline" || !causes.length) ? [failure] : [];
  const found = [
    ...causes.map(([, sentence]): Gap => ({ code: "no-provider-facts", message: `${sentence} ${remedy}` })),
    ...failures,
  ];
  const brief = causes[0]?.[0] ?? (failure && failure.code !== "offline" ? "not validated" : undefined);
  return { shortfall: brief && `${brief}; ${advice}`, found };
}

function describe(lack: Lack, move: string): [brief: string, sentence: string] {
  if (lack.kind === "release")
    return [
      `facts only for ${listOf(lack.nearest)}`,
      `The provider facts do not cover all of ${move}; the nearest are for ${listOf(lack.nearest)}.`,
    ];
  if (lack.kind === "disagreement") {
    const between = listOf(lack.between, 4);
    return [
      `facts differ between ${between}`,
      `The releases probed around ${move}, which are ${between}, disagree on something that is used.`,
    ];
  }
  const types = listOf(lack.types.toSorted().map(code), 6);
  const few = listOf(lack.types.toSorted().map(code), 1);
  if (lack.kind === "types") return [`no facts for ${few}`, `The facts for ${move} do not include ${types}.`];
  if (lack.kind === "validation")
    return [`${few} not validated`, `For ${move}, the provider crashed or hung as it validated ${types}.`];
  return [
    `defaults of ${few} unknown`,
    `For ${move}, the defaults of ${types} are unknown, so only their arguments were checked.`,
  ];
}

function remedyFor(
  { before, after, report, isAllowed, failure }: Unexamined,
  isResolved: boolean,
  { offline, probe }: Options,
): [brief: string, sentence: string] {
  const name = shortName(after.address);
  if (report?.isValidated || shortName(before.address) !== name) return ["review a plan", "Review a plan."];
  if (!isAllowed && probe?.includes("none"))
    return [
      `remove ${code("probe: none")}`,
      `Remove ${code("none")} from ${code("probe")} to have its binaries asked, or review a plan.`,
    ];
  if (!isAllowed) {
    const flag = code(shellLine(["--probe", name]));
    return [
      `add ${code(`probe: ${name}`)}`,
      `If you trust its makers, add ${code(`probe: ${name}`)} to the workflow, or pass ${flag}${offline ? " online" : ""}, and its binaries will be asked.`,
    ];
  }
  if (offline) return ["run online", "Run the check online, where its binaries are asked, or review a plan."];
  if (!isResolved)
    return ["run again, or commit a lock", "Run the check again when the registry answers, or commit a lock file."];
  return failure?.code === "request-failed"
    ? ["the download failed, run again", "Run the check again."]
    : ["the probe failed, review a plan", "Review a plan."];
}
