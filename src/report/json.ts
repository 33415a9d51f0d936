import type { Finding, Review } from "../common/result.js";
import type { Report, ReportFinding } from "./json-types.js";

export function toReport(review: Review): Report {
  const { verdict, risk, coverage, current, changes, notes, policyChanges, acceptance } = review;
  return {
    ...{ version: 1, verdict, risk, coverage },
    roots: review.roots.map(({ path, confidence, engine, lockFile, providers }) => ({
      path,
      confidence,
      engine,
      lockFile,
      providers,
    })),
    current,
    changes,
    findings: review.findings.map(toReportFinding),
    gaps: review.gaps.map(({ code, message, roots = [] }) => ({ code, message, roots })),
    ...{ notes, policyChanges, acceptance },
  };
}

export function renderJson(review: Review): string {
  return jsonText(toReport(review));
}

export function jsonText(value: unknown): string {
  // The escape reads back as the same text, and keeps a CI runner from finding its `##[command]` form in a log.
  return `${JSON.stringify(value, undefined, 2).replaceAll("##[", "#\\u0023[")}\n`;
}

function toReportFinding(finding: Finding): ReportFinding {
  const { rule, severity, status, blocking, file, line, roots, provider, address, argument, title } = finding;
  const { problem, remedy, related, fingerprint, reason } = finding;
  const message = `${problem} ${remedy}`;
  return {
    rule,
    severity,
    status,
    blocking,
    file,
    line,
    roots,
    provider,
    address,
    argument,
    title,
    message,
    related,
    fingerprint,
    reason,
  };
}
