// The version that a lock is to hold.
import { groupBy } from "../../common/collections.js";
import { code, listOf } from "../../common/wording.js";
import { describePosition } from "../../hcl/source.js";
import { attempt, RequestFailure } from "../../net/failure.js";
import type { Run } from "../../net/run.js";
import { RegistryClient } from "../../registry/client.js";
import { allTerms } from "../../terraform/constraint.js";
import { shortName } from "../../terraform/provider-address.js";
import type { ProviderConstraint } from "../../terraform/providers.js";
import { admits, newestAdmitted } from "../../terraform/range.js";
import { sortedVersions, type Version } from "../../terraform/version.js";
import { Declined } from "../plan.js";

/** The locked version while it fits, else the newest that does. Throws `Declined`. */
export async function versionToLock(
  address: string,
  constraints: ProviderConstraint[],
  locked: Version | undefined,
  run: Run,
): Promise<Version> {
  const name = code(shortName(address));
  const terms = allTerms(constraints);
  const kept = locked && admits(terms, locked) ? locked : undefined;
  const list = async (wanted?: string): Promise<Version[]> => {
    const reply = await attempt(new RegistryClient(run).versions(address, wanted));
    if (!(reply instanceof RequestFailure)) return sortedVersions(reply.versions);
    throw new Declined(`The releases of ${name} could not be listed. ${reply.message} ${reply.remedy}`);
  };
  // No list holds this, so one from the cache is not taken for the newest.
  const published = await list(kept?.text ?? "newest");
  if (kept) {
    if (published.some(({ text }) => text === kept.text)) return kept;
    throw new Declined(
      `The registry does not list ${name} ${kept.text}, which is locked. Move on with ${code("tflockguard upgrade")}, or delete its block from the lock to take the newest that fits.`,
    );
  }
  const newest = newestAdmitted(terms, published);
  if (newest) return newest;
  const written = Array.from(
    groupBy(constraints, ({ written }) => written.text).values(),
    ([{ written }]) => `${code(written.text ?? "")} (${describePosition(written)})`,
  );
  const last = published.at(-1);
  throw new Declined(
    `No release of ${name} satisfies ${listOf(written, 5) || "a requirement without a version"}. Change the constraint${last ? `; the newest release is ${last.text}` : ""}.`,
  );
}
