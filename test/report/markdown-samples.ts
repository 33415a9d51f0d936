import type { Change, Finding, Review } from "../../src/common/result.js";

export function finding(overrides: Partial<Finding> = {}): Finding {
  return {
    rule: "lock-missing",
    severity: "error",
    status: "new",
    blocking: true,
    file: "live/app/main.tf",
    line: 3,
    roots: ["live/app"],
    title: "`live/app` has no lock file",
    problem: "Every `init` may pick other provider versions.",
    remedy: "Run `terraform providers lock` and commit the file.",
    sourceLine: "terraform {",
    related: [],
    fingerprint: "0123456789abcdef",
    proposals: () => [],
    ...overrides,
  };
}

export function change(overrides: Partial<Change> = {}): Change {
  return {
    root: "live/app",
    subject: "provider",
    address: "registry.terraform.io/hashicorp/azurerm",
    kind: "major",
    from: "1.44.0",
    to: "2.88.0",
    risk: "high",
    coverage: "full",
    why: "replaces 1 resource",
    ...overrides,
  };
}

export function review(overrides: Partial<Review> = {}): Review {
  const failing = overrides.findings?.some((each) => each.blocking);
  return {
    mode: "comparison",
    verdict: failing ? "fail" : "pass",
    risk: failing ? "high" : "none",
    coverage: "full",
    roots: [],
    changes: [],
    findings: [],
    gaps: [],
    notes: [],
    policyChanges: [],
    ...overrides,
  };
}
