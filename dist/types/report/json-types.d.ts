export interface Report {
    version: 1;
    verdict: "pass" | "fail";
    risk: "none" | "low" | "medium" | "high";
    coverage: "full" | "partial" | "none";
    roots: ReportRoot[];
    /** From `preview`: the roots that are at that version already. From `outdated`: those that are behind on nothing. */
    current?: string[];
    /** From `outdated`: its table, and what is up to date. */
    inventory?: ReportInventoryRow[];
    changes: ReportChange[];
    findings: ReportFinding[];
    gaps: ReportGap[];
    notes: ReportNotes[];
    policyChanges: {
        file: string;
        line: number;
        message: string;
    }[];
    acceptance?: {
        label: string;
        by: string;
        outdated: boolean;
    };
}
export interface ReportRoot {
    path: string;
    confidence: "certain" | "likely";
    engine: "terraform" | "opentofu";
    lockFile: string | null;
    providers: {
        address: string;
        constraints: string;
        locked: string | null;
    }[];
}
export interface ReportChange {
    root: string;
    subject: "provider" | "module" | "core" | "root";
    address: string;
    kind: "major" | "minor" | "patch" | "downgrade" | "added" | "removed" | "locked" | "unlocked" | "source" | "constraint" | "hashes" | "renamed";
    from: string | null;
    to: string | null;
    risk: "low" | "medium" | "high";
    coverage: "full" | "partial" | "none";
    why: string;
    /** For a provider's range without a lock: the newest release that it admits, where the registry was asked. */
    fromNewest?: string;
    toNewest?: string;
    /** For a module: its address, without the version. */
    source?: string;
    /** From `outdated`: the newest release that the constraint allows. */
    admitted?: string | null;
    /** From `outdated`: how many releases lie after `from`, up to `to`. */
    behind?: number;
    /** From `outdated`: the fingerprints of the findings that this change would bring. */
    findings?: string[];
    fromConstraint?: string;
    toConstraint?: string;
    fromAddress?: string;
    fromRoot?: string;
}
export interface ReportInventoryRow {
    subject: "provider" | "module";
    name: string;
    state: "behind" | "unknown" | "current";
    roots: string[];
    inUse: string[];
    admitted: string[];
    newest: string | null;
    risk: "low" | "medium" | "high" | null;
    /** What stands between, or why it is not known. */
    between: string;
    /** Why some roots were not checked in full; "" if all were. */
    shortfall: string;
    /** Shell commands, the first to run first. */
    next: string[];
}
export interface ReportFinding {
    rule: string;
    severity: "error" | "warning" | "notice";
    status: "new" | "worsened" | "existing" | "ignored" | "accepted";
    blocking: boolean;
    file: string;
    line: number;
    roots: string[];
    provider?: string;
    address?: string;
    argument?: string;
    title: string;
    /** The problem, then the remedy. */
    message: string;
    related: {
        file: string;
        line: number;
        label: string;
    }[];
    fingerprint: string;
    /** Why it is ignored or accepted. */
    reason?: string;
}
export interface ReportGap {
    code: "remote-module" | "unresolved-expression" | "outside-repository" | "no-provider-facts" | "offline" | "request-failed" | "unread-change";
    message: string;
    roots: string[];
}
export interface ReportNotes {
    provider: string;
    from: string;
    to: string;
    entries: {
        version: string;
        section: string;
        text: string;
    }[];
    total: number;
    url?: string;
    upgradeGuide?: string;
    advisories: string[];
}
