import { cached } from "../../common/collections.js";
import { messageOf } from "../../common/errors.js";
import { inert } from "../../common/wording.js";
import { Tree } from "../../tree/tree.js";
import type { Clone } from "../clone.js";
import { ApiTrees, cannotRead } from "./api-tree.js";
import type { Api } from "./api.js";

/** The repository's commits: from git where there is a clone that can get them, else from the API. */
export class GitHubRepository {
  private readonly remote: ApiTrees;
  private readonly trees = new Map<string, Promise<Tree>>();
  private readonly inClone = new Map<string, boolean>();

  constructor(
    api: Api,
    private readonly checkout: Clone | undefined,
    private readonly log: (text: string) => void,
  ) {
    this.remote = new ApiTrees(api);
  }

  get checkedOut(): string | undefined {
    return this.checkout?.head;
  }

  /** Fetches the commits that are about to be read, together. Two calls must not overlap: git locks a shallow clone. */
  async expect(shas: string[]): Promise<void> {
    const unknown = shas.filter((sha) => !this.inClone.has(sha));
    if (!this.checkout || !unknown.length) return;
    const fetched = await this.checkout.obtain(unknown).then(
      () => true,
      (error: unknown) => {
        this.log(`Trying the API. ${inert(messageOf(error))}`);
        return false;
      },
    );
    for (const sha of unknown) this.inClone.set(sha, fetched || sha === this.checkout.head);
  }

  tree(sha: string): Promise<Tree> {
    return cached(this.trees, sha, async () => Tree.open(await (await this.holderOf(sha)).source(sha)));
  }

  async parents(sha: string): Promise<string[]> {
    return (await this.holderOf(sha)).parents(sha).catch(cannotRead(sha));
  }

  /** One API call where git would have to download the whole history. Each stands in when the other fails. */
  async mergeBase(branch: string, sha: string): Promise<string> {
    const { checkout } = this;
    const ask = (): Promise<string> => this.remote.mergeBase(branch, sha).catch(cannotRead(sha));
    if (!checkout) return ask();
    if (!checkout.isShallow) return checkout.mergeBase(branch, sha).catch(ask);
    return ask().catch((error: unknown) => checkout.mergeBase(branch, sha).catch(() => Promise.reject(error as Error)));
  }

  private async holderOf(sha: string): Promise<Clone | ApiTrees> {
    await this.expect([sha]);
    return this.checkout && this.inClone.get(sha) ? this.checkout : this.remote;
  }
}
