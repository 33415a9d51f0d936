import { code } from "../common/wording.js";
import type { Position } from "../hcl/source.js";
import type { Hit } from "../rules/rule.js";
import { callHolding, isRemote, outermost, packagePrefix } from "../terraform/remote-call.js";
import type { Root } from "../terraform/repository.js";

/** A hit inside a remote module points at the call in the repository, and names the file, line and version inside. */
export function inRepository(hit: Hit, root: Root): Hit {
  if (![hit.at, ...(hit.alsoAt ?? []), ...(hit.related ?? []).map(({ at }) => at)].some(isRemote)) return hit;
  const own = (position: Position): Position => {
    const call = isRemote(position) && ((position === hit.at && hit.call) || callHolding(position, root));
    return call ? outermost(call).sourceAt : position;
  };
  const moved: Hit = {
    ...hit,
    at: own(hit.at),
    alsoAt: hit.alsoAt?.map(own),
    related: hit.related?.map(({ at, label }) => ({ at: own(at), label })),
  };
  const holder = isRemote(hit.at) ? callHolding(hit.at, root) : undefined;
  if (!holder?.mount) return moved;
  const { source, start } = hit.at;
  const line = `${source.path.slice(packagePrefix(holder.mount).length)}:${source.lineAt(start)}`;
  const problem = `${hit.problem} This is at ${code(line)} in ${code(holder.mount.name)} ${code(holder.mount.version)}.`;
  return { ...moved, problem, call: hit.call ?? holder };
}
