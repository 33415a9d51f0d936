import { existsSync } from "node:fs";
import path from "node:path";
import { messageOf } from "../../common/errors.js";
import { inert } from "../../common/wording.js";
import { git } from "../../tree/git.js";
import { Clone, cloneEnv } from "../clone.js";
import type { JobContext } from "./context.js";
import type { Runner } from "./runner.js";

/** The clone that `actions/checkout` left. Undefined unless it is of the repository that the event is about. */
export async function openCheckout(context: JobContext, token: string, runner: Runner): Promise<Clone | undefined> {
  const { workspace, serverUrl, repositoryUrl, repo, sha } = context;
  if (!existsSync(path.join(workspace, ".git"))) return undefined;
  const urlMatch = ["config", "--get-urlmatch", "http.extraheader", repositoryUrl];
  const [clone, headers] = await Promise.all([
    Clone.open(workspace, runner.env).catch((error: unknown) => {
      runner.log(`The checkout cannot be used. ${inert(messageOf(error))}`);
    }),
    git(workspace, urlMatch, { env: cloneEnv(workspace, runner.env) }).then(String, () => ""),
  ]);
  if (!clone) return undefined;
  const name = clone.origin
    .replace(/(\.git)?\/?$/, "")
    .split(/[/:]/)
    .slice(-2)
    .join("/");
  if (clone.head !== sha && name.toLowerCase() !== `${repo.owner}/${repo.repo}`.toLowerCase()) return undefined;

  // GitHub refuses a request with two Authorization headers, so stored credentials are used as they are.
  if (token && !/^authorization:/i.test(headers)) {
    const basic = Buffer.from(`x-access-token:${token}`).toString("base64");
    runner.mask(basic);
    clone.configure(`http.${new URL(serverUrl).origin}/.extraheader`, `AUTHORIZATION: basic ${basic}`);
  }
  return clone;
}
