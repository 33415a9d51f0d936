import { moduleState } from "../changes/modules.js";
import { cached } from "../common/collections.js";
import { joinPaths } from "../common/paths.js";
import { code } from "../common/wording.js";
import { PublicGitHub } from "../evidence/github-api.js";
import { describePosition } from "../hcl/source.js";
import { type GitAddress, packageName } from "../modules/address.js";
import type { ModuleLibrary } from "../modules/library.js";
import { RequestFailure, unlessMissing } from "../net/failure.js";
import { asText, parseObject } from "../net/json.js";
import { DAY_MS, RegistryClient } from "../registry/client.js";
import { modulePublishedAt } from "../registry/details.js";
import { type ModuleName, moduleVersions } from "../registry/modules.js";
import type { ReviewTools } from "../review.js";
import { isCommitId, laterReleases, tagFamily, versionInRef } from "../terraform/module-source.js";
import { newestAdmitted } from "../terraform/range.js";
import { choicePosition, type RemoteCall } from "../terraform/remote-call.js";
import type { Root } from "../terraform/repository.js";
import { compareVersions, parseVersion, release } from "../terraform/version.js";
import { type Dependency, type NamedRelease, type Standing, standingOn, unlisted, unplaced } from "./standing.js";

const UNTAGGED = "what it is pinned to has no version tag; pin it to a release";

/** Says where roots stand on their remote modules. A reply is parsed once, however many roots ask. */
export class ModuleStandings {
  private readonly registry: RegistryClient;
  private readonly lists = new Map<string, Promise<string[]>>();
  private readonly dates = new Map<string, Promise<Date | undefined>>();

  constructor(
    private readonly tools: ReviewTools,
    private readonly library: ModuleLibrary,
  ) {
    this.registry = new RegistryClient(tools.run);
  }

  async of({ path, engine }: Root, call: RemoteCall): Promise<Standing> {
    const inUse = call.mount?.version ?? moduleState(call).shown;
    const dependency: Dependency = {
      root: path,
      subject: "module",
      address: call.address,
      name: call.source.id,
      place: describePosition(choicePosition(call)),
      inUse,
    };
    try {
      const address = this.library.addressOf(call, engine);
      const subdirectory = joinPaths(address.subdirectory);
      // Hosts and registries take a package's name in any case.
      dependency.name = packageName(address).toLowerCase() + (subdirectory === "." ? "" : `//${subdirectory}`);
      if (address.kind === "archive")
        throw new RequestFailure(
          "unsupported",
          "An archive has no list of releases.",
          "Look it up where it is published.",
        );
      return await (address.kind === "git"
        ? this.inRepository(dependency, call, address)
        : this.inRegistry(dependency, call, address));
    } catch (error) {
      if (!(error instanceof RequestFailure)) throw error;
      const standing = unlisted(dependency, error);
      // The gap on the unread module gives that same cause.
      return call.failure?.startsWith(error.message) && !error.mayPass && error.kind !== "offline"
        ? { ...standing, gaps: [] }
        : standing;
    }
  }

  private async inRegistry(dependency: Dependency, call: RemoteCall, module: ModuleName): Promise<Standing> {
    if (call.version && call.version.text === undefined)
      return unplaced(dependency, `its version is not known here; set it in ${code("terraform.tfvars")}`);
    const key = [module.host, module.namespace, module.name, module.system].join("/");
    const written = await cached(this.lists, key, () => moduleVersions(this.registry, module));
    const byVersion = new Map(written.map((text) => [parseVersion(text), text]));
    const versions = [...byVersion.keys()].filter((version) => version !== undefined).sort(compareVersions);
    const { terms, version: pin } = moduleState(call);
    const version = pin ?? parseVersion(call.mount?.version ?? "") ?? newestAdmitted(terms, versions);
    if (!version) return unplaced(dependency, "no release fits its version; correct it");
    const dateOf = ({ name, version: asked }: NamedRelease): Promise<Date | undefined> =>
      cached(this.dates, `${key} ${name}`, () =>
        unlessMissing(modulePublishedAt(this.registry, module, byVersion.get(asked) ?? name)),
      );
    const releases = versions.map((each) => ({ name: each.text, version: each }));
    const inUse = { name: version.text, version };
    const standing = await standingOn(dependency, { inUse, releases, terms, dateOf }, this.tools);
    return standing.state === "current" && !versions.some(({ text }) => text === version.text)
      ? unplaced(dependency, "the registry does not list that version; choose another")
      : standing;
  }

  private async inRepository(dependency: Dependency, call: RemoteCall, address: GitAddress): Promise<Standing> {
    const tags = await this.library.git.tags(address);
    const { shown, written } = moduleState(call);
    const name = shown.replace(/^(refs\/)?tags\//, "");
    const tag = fullestName(name, tags);
    const version = isCommitId(name) || call.mount?.ref === "branch" ? undefined : versionInRef(tag);
    const unknown = (cause: string): Standing =>
      unplaced(dependency, cause, laterReleases([...tags.keys()], release(0, 0, 0), "").at(-1)?.name);
    if (!written || call.mount?.ref === "branch") return unknown("it follows a branch; pin it to a tag");
    const isMissing = !isCommitId(written) && !call.mount && !tags.has(name);
    const missing = `the repository has no ${code(name)}; pin it to a tag`;
    if (!version) return unknown(isMissing ? missing : UNTAGGED);

    // A later tag on the same commit brings nothing, and `v2` beside `v2.0.0` is no further release.
    const later = laterReleases([...tags.keys()], version, tag).filter((each) => tags.get(each.name) !== tags.get(tag));
    const releases = [...new Map(later.map((each) => [each.version.text, each])).values()];
    const dateOf = (asked: NamedRelease): Promise<Date | undefined> =>
      cached(this.dates, `${packageName(address)} ${asked.name}`, () => this.dateOfTag(address, asked.name));
    const standing = await standingOn(dependency, { inUse: { name, version }, releases, dateOf }, this.tools);
    if (standing.state !== "current") return standing;
    // A comment may name a release that its commit is not.
    if (isCommitId(written) && !tags.get(name)?.startsWith(written)) return unknown(UNTAGGED);
    return isMissing ? unknown(missing) : standing;
  }

  /** The commit's date will not do: it says when the code was written, and not when it was released. */
  private async dateOfTag(address: GitAddress, tag: string): Promise<Date | undefined> {
    const tagged = await this.library.git.taggedAt(address, tag);
    if (tagged || address.host !== "github.com") return tagged;
    const { http, env, options } = this.tools.run;
    const path = `repos/${address.path.replace(/\.git$/, "")}/releases/tags/${encodeURIComponent(tag)}`;
    const parse = (text: string): number => Date.parse(asText(parseObject(text).published_at) ?? "");
    const github = new PublicGitHub(http, env, options.githubToken);
    const published = await unlessMissing(github.get(path, {}, { parse, maxAgeMs: DAY_MS }));
    return published ? new Date(published) : undefined;
  }
}

/** Makers move a tag such as `v1` along with their releases, so it stands for the one on its commit. */
function fullestName(tag: string, tags: Map<string, string>): string {
  const commit = tags.get(tag);
  const twins = [...tags].flatMap(([name, id]) => (id === commit && tagFamily(name) === tagFamily(tag) ? name : []));
  const parts = (name: string): number => name.split(".").length;
  return twins.reduce((a, b) => (parts(b) > parts(a) && !versionInRef(b)?.prerelease ? b : a), tag);
}
