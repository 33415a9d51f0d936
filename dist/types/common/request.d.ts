import type { Engine, FailOn } from "./result.js";
/** What the caller of a review may choose. These come from flags or the workflow, never from the pull request. */
export interface Settings {
    /** The policy file, in place of `.tflockguard.yml`. A relative path starts at the top of the repository. */
    config?: string;
    /** Globs of directories that are always roots. */
    roots?: string[];
    engine?: Engine;
    failOn?: FailOn;
    /** Make no request to any registry or changelog host. */
    offline?: boolean;
    /** Globs of providers whose binaries may be downloaded and run. */
    probe?: string[];
    /** Files written by `terraform show -json`, by root. */
    plans?: Record<string, string>;
    /** Private registry hosts that may be contacted. */
    registryHosts?: string[];
    /** Sent to GitHub alone, when release notes are read from its API. */
    githubToken?: string;
    /** The time at which release ages and ignore expiries are judged. */
    now?: Date;
    /** Told of slow steps, such as downloading a provider. */
    onProgress?: (message: string) => void;
}
