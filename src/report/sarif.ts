import type * as Sarif from "sarif";
import { unique } from "../common/collections.js";
import { packageVersion } from "../common/package.js";
import type { Finding, Location, Review, Severity, Status } from "../common/result.js";
import { inert } from "../common/wording.js";
import { catalog } from "../rules/catalog.js";

/** Stored by whatever reads the log. A new way to compute it needs a new key beside the old one. */
const FINGERPRINT_KEY = "tflockguard/v1";

const LEVEL: Record<Severity, Sarif.Result.level> = { error: "error", warning: "warning", notice: "note" };
const BASELINE: Partial<Record<Status, Sarif.Result.baselineState>> = {
  new: "new",
  worsened: "updated",
  existing: "unchanged",
};

/** SARIF 2.1.0, with gaps as notifications. */
export function renderSarif(review: Review): string {
  const used = new Set(review.findings.map((finding) => finding.rule));
  const rules = unique([...Object.keys(catalog), ...used]).filter((id) => used.has(id));
  const results = review.findings.map((finding) => result(finding, rules.indexOf(finding.rule), review.mode));
  const run: Sarif.Run = {
    tool: { driver: { name: "tflockguard", semanticVersion: packageVersion(), rules: rules.map(descriptor) } },
    invocations: [
      {
        executionSuccessful: true,
        toolExecutionNotifications: review.gaps.map((gap) => ({
          level: "note",
          descriptor: { id: gap.code },
          message: message(gap.message),
        })),
      },
    ],
    results,
    properties: {
      verdict: review.verdict,
      risk: review.risk,
      coverage: review.coverage,
    },
  };
  const log: Sarif.Log = { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
  return `${JSON.stringify(log, null, 2)}\n`;
}

/** Code scanning takes no notice of `suppressions`, and would open an alert for each ignored or accepted finding. */
export function renderSarifForCodeScanning(review: Review): string {
  return renderSarif({ ...review, findings: review.findings.filter((finding) => !isSuppressed(finding)) });
}

function isSuppressed({ status }: Finding): boolean {
  return status === "ignored" || status === "accepted";
}

function descriptor(id: string): Sarif.ReportingDescriptor {
  const [, rule] = Object.entries(catalog).find(([known]) => known === id) ?? [];
  if (!rule) return { id };
  return {
    id,
    shortDescription: { text: rule.summary },
    fullDescription: { text: rule.why },
    help: { text: `${rule.why}\n\n${rule.fix}`, markdown: `${rule.why}\n\n${rule.fix}` },
    defaultConfiguration: { level: LEVEL[rule.severity] },
    properties: { tags: ["terraform"] },
  };
}

function result(finding: Finding, ruleIndex: number, mode: Review["mode"]): Sarif.Result {
  const { status, roots, provider, address, argument, blocking } = finding;
  return {
    ruleId: finding.rule,
    ruleIndex,
    level: LEVEL[finding.severity],
    message: message(`${finding.problem} ${finding.remedy}`),
    locations: [location(finding)],
    relatedLocations: finding.related.map((related, id) => ({
      id,
      ...location(related),
      message: message(related.label),
    })),
    // No `primaryLocationLineHash`: stored alerts go by the one that the upload adds, and would lose their dismissals.
    partialFingerprints: { [FINGERPRINT_KEY]: finding.fingerprint },
    baselineState: mode === "audit" ? undefined : BASELINE[status],
    suppressions: isSuppressed(finding) ? [{ kind: "external", justification: inert(finding.reason ?? status) }] : [],
    properties: { status, blocking, roots, provider, address, argument },
  };
}

function location({ file, line }: Location): Sarif.Location {
  const uri = file.split("/").map(encodeURIComponent).join("/");
  return { physicalLocation: { artifactLocation: { uri, uriBaseId: "%SRCROOT%" }, region: { startLine: line } } };
}

/** In SARIF, `[text](target)` is a link and `{0}` a placeholder, even in plain text. */
function message(text: string): Sarif.Message {
  return {
    text: inert(text)
      .replaceAll("](", "] (")
      .replace(/\{\d+\}/g, "{$&}"),
  };
}
