import type { Engine, FailOn } from "./result.js";
/** What the caller of a command may choose. These come from flags or the workflow, never from the pull request. */
export interface Options {
    /** The policy file, in place of `.tflockguard.yml`. A relative path starts at the top of the repository. */
    config?: string;
    /** Globs of directories that are always roots. */
    roots?: string[];
    engine?: Engine;
    failOn?: FailOn;
    /** Make no request at all. */
    offline?: boolean;
    /** Globs of providers whose binaries may be downloaded and run, beside `hashicorp/*`. With `none`, none is. */
    probe?: string[];
    /** Files written by `terraform show -json`, by root. */
    plans?: Record<string, string>;
    /** Private registry and git hosts that may be contacted. */
    registryHosts?: string[];
    /** Sent to GitHub alone, when release notes and issues are read from its API. */
    githubToken?: string;
    /** The time at which release ages and ignore expiries are judged. */
    now?: Date;
    /** Told of slow steps, such as downloading a provider. */
    onProgress?: (message: string) => void;
}
