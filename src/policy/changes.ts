// Puts a change to the policy file into words for the reviewer.
import type { PolicyChange } from "../common/result.js";
import { code, shorten } from "../common/wording.js";
import { DEFAULT_POLICY, type IgnoreEntry, type Policy } from "./policy.js";

/** `current` is undefined where the base has no usable policy, and `proposed` where the change deletes it. */
export function describePolicyChange(
  file: string,
  current: Policy | undefined,
  proposed: Policy | undefined,
): PolicyChange[] {
  const [before, after] = [current ?? DEFAULT_POLICY, proposed ?? DEFAULT_POLICY];
  const differences = [...settingChanges(before, after), ...ignoreChanges(before.ignore, after.ignore)];
  const lead = current
    ? `${proposed ? "Changes" : "Deletes"} the policy. This review still follows the base's; the change applies once it is merged.`
    : "Adds a policy. The base has none that can be read, so this review already follows it.";
  return current && proposed && !differences.length
    ? []
    : [lead, ...differences].map((message) => ({ file, line: 1, message }));
}

function settingChanges(before: Policy, after: Policy): string[] {
  const [old, next] = [settingsOf(before), settingsOf(after)];
  return [...new Set([...old.keys(), ...next.keys()])]
    .filter((key) => old.get(key) !== next.get(key))
    .map(
      (key) =>
        `${code(key)} goes from ${code(shorten(old.get(key) ?? "default", 200))} to ${code(shorten(next.get(key) ?? "default", 200))}.`,
    );
}

/** By the keys of the file. */
function settingsOf({ rules, ...policy }: Policy): Map<string, string> {
  const settings = Object.entries(policy)
    .filter(([key]) => key !== "ignore")
    .map(([key, value]): [string, string] => [
      key.replace(/[A-Z]/g, "-$&").toLowerCase(),
      typeof value === "string" ? value : JSON.stringify(value),
    ]);
  return new Map([
    ...settings,
    ...Object.entries(rules).map(([id, level]): [string, string] => [`rules.${id}`, level]),
  ]);
}

function ignoreChanges(before: IgnoreEntry[], after: IgnoreEntry[]): string[] {
  const [old, next] = [new Set(before.map(describeIgnore)), new Set(after.map(describeIgnore))];
  return [
    ...[...next].filter((entry) => !old.has(entry)).map((entry) => `Ignores ${entry}`),
    ...[...old].filter((entry) => !next.has(entry)).map((entry) => `No longer ignores ${entry}`),
  ];
}

function describeIgnore({ rule, path, provider, until, reason }: IgnoreEntry): string {
  const scope = `${provider ? ` for ${code(provider)}` : ""} ${path ? `in ${code(path)}` : "everywhere"}${until ? ` until ${until}` : ""}`;
  return `${code(rule)}${scope}: ${shorten(reason, 300)}`;
}
