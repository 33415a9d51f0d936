import { messageOf, UserError } from "../../common/errors.js";
import type { Environment } from "../../net/environment.js";
import { locate, type OpenedTrees, type Place } from "../../tree/open.js";
import { Tree } from "../../tree/tree.js";
import { Clone, cloneEnv } from "../clone.js";
import type { GitlabPipeline } from "./pipeline.js";

const SPARE_REMOTE = "tflockguard";

export async function locateInJob(directory: string, env: Environment): Promise<Place> {
  const place = await locate(directory, (top) => cloneEnv(top, env));
  if (place.inGit) return place;
  throw new UserError(`${directory} is not tracked in git. Name a committed directory, and leave GIT_STRATEGY unset.`);
}

/** The pipeline's commits, and not the files on disk: a lock that an earlier `init` wrote must hide nothing. */
export async function openPipelineTrees(
  place: Place,
  { sha, mergeRequest }: GitlabPipeline,
  env: Environment,
): Promise<OpenedTrees> {
  const clone = await Clone.open(place.top, env);
  await obtain(clone, mergeRequest ? [sha, mergeRequest.base] : [sha], env);
  const open = async (commit: string): Promise<Tree> => Tree.open(await clone.source(commit));
  const [head, base] = await Promise.all([open(sha), mergeRequest && open(mergeRequest.base)]);
  if (![head, base].some((tree) => tree?.resolve(place.scope).kind === "directory")) {
    throw new UserError(`${place.scope} holds no committed file. Name a committed directory.`);
  }
  return { ...place, head, base };
}

/** A runner may leave `origin` without credentials. CI_REPOSITORY_URL holds the job's own. */
async function obtain(clone: Clone, shas: string[], { CI_REPOSITORY_URL: spare }: Environment): Promise<void> {
  try {
    await clone.obtain(shas).catch((error: unknown) => {
      if (!spare || spare === clone.origin) throw error;
      clone.configure(`remote.${SPARE_REMOTE}.url`, spare);
      return clone.obtain(shas, SPARE_REMOTE);
    });
  } catch (error) {
    const cause = messageOf(error).replace(/\/\/[^/@\s]*@/g, "//");
    throw new UserError(`The commit to compare with could not be fetched. ${cause} Start a new pipeline.`);
  }
}
