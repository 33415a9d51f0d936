import type { Finding, Severity } from "../common/result.js";
import { inert } from "../common/wording.js";
import { jsonText } from "./json.js";

const SEVERITY: Record<Severity, string> = { error: "major", warning: "minor", notice: "info" };

/** GitLab's Code Quality report. It has no way to mark a finding as ignored or accepted, so those are left out. */
export function renderCodeQuality({ findings }: { findings: Finding[] }): string {
  const open = findings.filter(({ status }) => status !== "ignored" && status !== "accepted");
  const items = open.map(({ rule, severity, problem, remedy, fingerprint, file, line }) => ({
    description: inert(`${problem} ${remedy}`),
    check_name: rule,
    fingerprint,
    severity: SEVERITY[severity],
    location: { path: file, lines: { begin: line } },
  }));
  return jsonText(items);
}
