import { code, shorten } from "../common/wording.js";
import type { Position } from "../hcl/source.js";
import { type Dialect, formatConstraint, parseConstraint } from "../terraform/constraint.js";
import type { Configuration } from "../terraform/configuration.js";
import { isRemote } from "../terraform/remote-call.js";
import type { Hit, ValidityRule } from "./rule.js";
import { aboutProvider, nameOfProvider } from "./support/providers.js";

export const constraintInvalid: ValidityRule = (configuration) =>
  Array.from(invalidIn(configuration), (hit) =>
    isRemote(hit.at) ? { ...hit, remedy: "Choose another version of the module." } : hit,
  );

function* invalidIn({ providers, remoteCalls, modules, oldCore }: Configuration): Generator<Hit> {
  for (const { address, constraints } of providers.values()) {
    for (const { written, terms } of constraints) {
      if (terms || written.text === undefined) continue;
      yield { ...invalid(written, written.text, nameOfProvider(address), "provider"), ...aboutProvider(address) };
    }
  }
  for (const { address, version } of remoteCalls) {
    if (version?.text === undefined || parseConstraint(version.text, "module")) continue;
    yield { ...invalid(version.at, version.text, code(address), "module"), subject: address, address };
  }
  for (const written of modules.flatMap(({ module }) => module.coreConstraints)) {
    // Old versions still accepted a prerelease here.
    if (written.text === undefined || parseConstraint(written.text, oldCore ? "module" : "core")) continue;
    yield { ...invalid(written, written.text, code("required_version"), "core"), subject: "required_version" };
  }
}

function invalid(at: Position, text: string, name: string, dialect: Dialect): Omit<Hit, "subject"> {
  const guess = parseConstraint(mend(text), dialect);
  return {
    at,
    title: `The constraint on ${name} is invalid`,
    problem: `${code(`"${shorten(text, 80)}"`)} is not a valid constraint for ${name}, so ${code("init")} fails.`,
    remedy: guess
      ? `Write ${code(`"${formatConstraint(guess)}"`)}, if that is what you mean.`
      : `Write terms such as ${code('"~> 3.1"')} or ${code('">= 3.1, < 4.0"')}.`,
  };
}

/** Translates the slips that npm habits lead to. */
function mend(text: string): string {
  return shorten(text, 200)
    .replace(/\bv(?=\d)/gi, "")
    .replace(/\s+/g, " ")
    .replace(/^ ?(\d+(?:\.\d+)?)\.[x*] ?$/, "~> $1.0")
    .replace(/\^ ?(\d+\.\d+)(\.\d+)?/g, "~> $1")
    .replaceAll("=>", ">=")
    .replaceAll("==", "=")
    .replace(/(\d) (?=[<>!])/g, "$1, ")
    .replace(/^[ ,]+|[ ,]+$/g, "");
}
