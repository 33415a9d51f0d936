import { readFileSync } from "node:fs";
import { messageOf, UserError } from "../../common/errors.js";
import { isCommitId } from "../clone.js";

export interface PullRequestEvent {
  kind: "pull-request";
  number: number;
  headSha: string;
  baseBranch: string;
  /** `pull_request_target`: the job holds secrets, and its commit is not the pull request's. */
  privileged: boolean;
  /** As they were when the event was sent. A re-run replays them, so they can be out of date. */
  labels: string[];
  /** Set when the event is a label being put on, unless a re-run is replaying it. */
  labelled?: { label: string; by: string };
  /** A label came or went on a pull request that is merged or closed. Nothing is left to decide. */
  isAfterClosing: boolean;
}

export type Event =
  | PullRequestEvent
  | { kind: "merge-group"; number?: number; headSha: string; baseSha: string }
  | { kind: "push"; before?: string; forced: boolean; defaultBranch?: string }
  | { kind: "deletion" | "other" };

/** Where the Action runs, and why. */
export interface JobContext {
  repo: { owner: string; repo: string };
  serverUrl: string;
  apiUrl: string;
  repositoryUrl: string;
  runUrl?: string;
  workspace: string;
  sha: string;
  ref: string;
  event: Event;
}

interface Payload {
  action?: string;
  label?: { name: string };
  sender?: { login: string };
  repository?: { default_branch?: string };
  pull_request?: {
    number?: number;
    state?: string;
    head?: { sha?: string };
    base?: { ref?: string };
    labels?: { name: string }[];
  };
  merge_group?: { head_sha?: string; base_sha?: string; head_ref?: string };
  before?: string;
  forced?: boolean;
  deleted?: boolean;
}

export function readContext(env: NodeJS.ProcessEnv): JobContext {
  const variable = (name: string): string => {
    const value = env[name];
    if (value) return value;
    throw new UserError(`${name} is not set. Outside GitHub Actions, use the tflockguard command.`);
  };
  const [owner = "", repo = ""] = variable("GITHUB_REPOSITORY").split("/");
  const serverUrl = (env.GITHUB_SERVER_URL || "https://github.com").replace(/\/$/, "");
  const repositoryUrl = `${serverUrl}/${owner}/${repo}`;
  const replayed = Number(env.GITHUB_RUN_ATTEMPT) > 1;
  return {
    repo: { owner, repo },
    serverUrl,
    apiUrl: (env.GITHUB_API_URL || "https://api.github.com").replace(/\/$/, ""),
    repositoryUrl,
    runUrl: env.GITHUB_RUN_ID && `${repositoryUrl}/actions/runs/${env.GITHUB_RUN_ID}`,
    workspace: variable("GITHUB_WORKSPACE"),
    sha: commitId(env.GITHUB_SHA, "GITHUB_SHA"),
    ref: env.GITHUB_REF ?? "",
    event: eventOf(variable("GITHUB_EVENT_NAME"), readPayload(variable("GITHUB_EVENT_PATH")), replayed),
  };
}

function readPayload(file: string): Payload {
  try {
    return (JSON.parse(readFileSync(file, "utf8")) as Payload | null) ?? {};
  } catch (error) {
    throw new UserError(`The event in GITHUB_EVENT_PATH cannot be read (${messageOf(error)}). Run the job again.`);
  }
}

function eventOf(name: string, payload: Payload, replayed: boolean): Event {
  const { pull_request: pull, merge_group: group, label, sender, before } = payload;
  if (name.startsWith("pull_request")) {
    const labelled = payload.action === "labeled" && !replayed;
    return {
      kind: "pull-request",
      number: pull?.number ?? missing("pull_request.number"),
      headSha: commitId(pull?.head?.sha, "pull_request.head.sha"),
      baseBranch: pull?.base?.ref ?? missing("pull_request.base.ref"),
      privileged: name === "pull_request_target",
      labels: pull?.labels?.map((each) => each.name) ?? [],
      labelled: labelled && label && sender ? { label: label.name, by: sender.login } : undefined,
      isAfterClosing: pull?.state === "closed" && /^(un)?labeled$/.test(payload.action ?? ""),
    };
  }
  if (name === "merge_group") {
    const number = /\/pr-(\d+)-[0-9a-f]+$/.exec(group?.head_ref ?? "")?.[1];
    return {
      kind: "merge-group",
      number: number ? Number(number) : undefined,
      headSha: commitId(group?.head_sha, "merge_group.head_sha"),
      baseSha: commitId(group?.base_sha, "merge_group.base_sha"),
    };
  }
  if (name !== "push") return { kind: "other" };
  if (payload.deleted) return { kind: "deletion" };
  return {
    kind: "push",
    before: before && !/^0+$/.test(before) ? commitId(before, "before") : undefined,
    forced: payload.forced ?? false,
    defaultBranch: payload.repository?.default_branch,
  };
}

function commitId(value: string | undefined, name: string): string {
  return value && isCommitId(value) ? value : missing(name);
}

function missing(name: string): never {
  throw new UserError(`The event has no valid ${name}. If you wrote the event yourself, as for act, add it.`);
}
