export type Severity = "error" | "warning" | "notice";
export type Status = "new" | "worsened" | "existing" | "ignored" | "accepted";
export type Risk = "none" | "low" | "medium" | "high";
export type Coverage = "full" | "partial" | "none";
export type Engine = "terraform" | "opentofu";
export type FailOn = "error" | "warning" | "never";
export interface Location {
    /** Relative to the repository, with forward slashes. */
    file: string;
    line: number;
}
/** Replaces characters `start` to `end` of a file's text. */
export interface Edit {
    file: string;
    start: number;
    end: number;
    text: string;
}
/** What an edit is meant to change in the roots that it is for. Anything else that it changes is a side effect. */
export type Intent = 
/** The provider's effective constraint. */
{
    kind: "cap";
    root: string;
    provider: string;
}
/** The provider's constraint and locked version. */
 | {
    kind: "version";
    root: string;
    provider: string;
}
/** Any entry of the root's lock. */
 | {
    kind: "lock";
    root: string;
}
/** An argument of the resource at this address. */
 | {
    kind: "argument";
    root: string;
    address: string;
    argument: string;
};
/** Edits that are made together or not at all. */
export interface Proposal {
    edits: Edit[];
    /** The roots that ask for it. */
    roots: string[];
    intends: Intent[];
}
export interface Finding extends Location {
    rule: string;
    severity: Severity;
    status: Status;
    /** Whether this finding fails the check. */
    blocking: boolean;
    roots: string[];
    provider?: string;
    address?: string;
    argument?: string;
    /** A few words that name the thing and what is wrong, with no full stop. */
    title: string;
    /** The cause and the consequence. It can be read without the title. */
    problem: string;
    /** The command or edit that mends it. */
    remedy: string;
    sourceLine: string;
    related: (Location & {
        label: string;
    })[];
    /** Made from rule, directory and subject, so it survives moved lines and new wording. */
    fingerprint: string;
    /** Why the status is `ignored` or `accepted`. */
    reason?: string;
    /** The edits that might mend it, one proposal for each root. None may be made unless the gate lets it through. */
    proposals: () => Proposal[];
    /** Edits that the gate has let through, and that mend it when applied together. Empty until it has been asked. */
    fix: Edit[];
    /** The arguments of `tflockguard lock` beside its path, where that command mends it. */
    relock?: string[];
}
export type ChangeKind = "major" | "minor" | "patch" | "downgrade" | "added" | "removed" | "locked" | "unlocked" | "source" | "constraint" | "hashes" | "renamed";
export interface Change {
    root: string;
    subject: "provider" | "module" | "core" | "root";
    address: string;
    kind: ChangeKind;
    from: string | null;
    to: string | null;
    /** The ranges on each side, for a change that has no exact versions to show. */
    fromConstraint?: string;
    toConstraint?: string;
    /** For a provider's range without a lock: the newest release that it admits, where the registry was asked. */
    fromNewest?: string;
    toNewest?: string;
    fromAddress?: string;
    fromRoot?: string;
    /** For a module: its address, without the version. */
    source?: string;
    /** From `outdated`: the newest release that the constraint allows, and how many releases lie up to `to`. */
    admitted?: string | null;
    behind?: number;
    /** From `outdated`: the fingerprints of the findings that this change would bring. */
    findings?: string[];
    risk: Exclude<Risk, "none">;
    /** How much of its effect was examined. */
    coverage: Coverage;
    /** A few words on the risk, such as "replaces 1 resource". May be empty. */
    why: string;
}
/** Opens an advisory that says something of our search, and nothing of the release. */
export declare const NO_NOTES = "No release notes were found";
export type GapCode = "remote-module" | "unresolved-expression" | "outside-repository" | "no-provider-facts" | "offline" | "request-failed" | "unread-change";
/** Something that could not be checked. */
export interface Gap {
    code: GapCode;
    message: string;
    /** The cause and the remedy in a few words, for the row of a change that it leaves unexamined. */
    inBrief?: string;
    roots?: string[];
}
export interface RootSummary {
    path: string;
    confidence: "certain" | "likely";
    engine: Engine;
    lockFile: string | null;
    providers: {
        address: string;
        constraints: string;
        locked: string | null;
    }[];
}
/** What the provider's makers say about one upgrade. */
export interface ReleaseNotes {
    provider: string;
    from: string;
    to: string;
    /** The best few of the entries that concern the configuration, as the changelog words them. */
    entries: {
        version: string;
        section: string;
        text: string;
    }[];
    /** How many entries concern the configuration in all. */
    total: number;
    url?: string;
    upgradeGuide?: string;
    /** What the registry says of the provider or the version: moved, deprecated, later patches. */
    advisories: string[];
}
/** A way in which the pull request changes what the check enforces. */
export interface PolicyChange extends Location {
    message: string;
}
export interface Review {
    /** An audit judges the whole tree; the others judge a change. */
    mode: "audit" | "comparison" | "preview" | "outdated";
    verdict: "pass" | "fail";
    risk: Risk;
    coverage: Coverage;
    roots: RootSummary[];
    /** In a preview, the roots that are at that version already. */
    current?: string[];
    changes: Change[];
    /** Worst first. */
    findings: Finding[];
    gaps: Gap[];
    notes: ReleaseNotes[];
    policyChanges: PolicyChange[];
    /** Set when a label accepted at least one finding, or failed to because versions moved after it was put on. */
    acceptance?: {
        label: string;
        by: string;
        outdated: boolean;
    };
}
/** Whether the change under review brought this finding about. */
export declare function isIntroduced({ status }: {
    status: Status;
}): boolean;
/** Whether a finding asks something of this change. The others are only in the reports. */
export declare function needsAttention(finding: Finding): boolean;
