import { createHash } from "node:crypto";
import pLimit from "p-limit";
import { decode } from "../../tree/encoding.js";
import { MAX_FILE_BYTES } from "../../tree/source.js";
import { type Api, NO_RETRY, partialData } from "./api.js";

/** A query is one request whatever it holds, but GitHub ends any that takes ten seconds. */
const BATCH_BLOBS = 200;
const BATCH_BYTES = 2 * 1024 * 1024;
/** A batch that fails is asked for in parts of this size, and after a part has failed, blob by blob. */
const SMALL_BATCH_BLOBS = 25;

interface BlobsReply {
  repository: Record<string, { text: string | null } | null> | null;
}

interface BlobInfo {
  id: string;
  size: number;
}

/** File contents from GitHub's API. Trees that share one of these download each blob once. */
export class ApiBlobs {
  private readonly contents = new Map<string, Buffer | "too-large">();
  private readonly limit = pLimit(4);
  private readonly inTurn = pLimit(1);
  /** Even a small query failed, and each further one could take ten seconds to do so. */
  private hasGraphqlFailed = false;

  constructor(private readonly api: Api) {}

  /** Calls take turns, so that the base's files are not asked for again while the head's are on their way. */
  load(blobs: BlobInfo[]): Promise<void> {
    return this.inTurn(() => this.download(blobs));
  }

  text(id: string): string | undefined {
    const content = this.contents.get(id);
    if (!content) throw new Error(`Blob ${id} was read before it was loaded.`);
    return content === "too-large" ? undefined : decode(content);
  }

  private async download(blobs: BlobInfo[]): Promise<void> {
    const batches: { ids: string[]; bytes: number }[] = [];
    for (const [id, size] of new Map(blobs.map(({ id, size }) => [id, size]))) {
      if (size > MAX_FILE_BYTES) this.contents.set(id, "too-large");
      if (this.contents.has(id)) continue;
      const last = batches.at(-1);
      if (last && last.ids.length < BATCH_BLOBS && last.bytes + size <= BATCH_BYTES) {
        last.ids.push(id);
        last.bytes += size;
      } else batches.push({ ids: [id], bytes: size });
    }
    await this.limit.map(batches, ({ ids }) => this.readAsText(ids));
    const lacking = batches.flatMap(({ ids }) => ids).filter((id) => !this.contents.has(id));
    // After one failure there can be no verdict, and the other requests would only use up the hour's allowance.
    await this.limit.map(lacking, (id) => this.readAsBytes(id)).finally(() => this.limit.clearQueue());
  }

  /** GraphQL gives text, which it may have cut or transcoded. Only the blobs that arrive intact are kept. */
  private async readAsText(ids: string[]): Promise<void> {
    if (this.hasGraphqlFailed) return;
    const repository = (await this.query(ids).catch(partialData<BlobsReply>))?.repository;
    if (!repository && ids.length <= SMALL_BATCH_BLOBS) this.hasGraphqlFailed = true;
    else if (!repository) {
      for (let start = 0; start < ids.length; start += SMALL_BATCH_BLOBS) {
        await this.readAsText(ids.slice(start, start + SMALL_BATCH_BLOBS));
      }
    }
    for (const [index, id] of ids.entries()) {
      const content = Buffer.from(repository?.[`b${index}`]?.text ?? "");
      if (isBlob(content, id)) this.contents.set(id, content);
    }
  }

  private async query(ids: string[]): Promise<BlobsReply> {
    const fields = ids.map((id, index) => `b${index}: object(oid: "${id}") { ... on Blob { text } }`);
    const octokit = await this.api.client();
    return octokit.graphql<BlobsReply>(
      `query($owner: String!, $repo: String!) { repository(owner: $owner, name: $repo) { ${fields.join(" ")} } }`,
      // The same query would run out of time again.
      { ...this.api.repo, ...NO_RETRY },
    );
  }

  private async readAsBytes(id: string): Promise<void> {
    const octokit = await this.api.client();
    const { data } = await octokit.rest.git.getBlob({ ...this.api.repo, file_sha: id });
    const content = Buffer.from(data.content, "base64");
    if (!isBlob(content, id)) throw new Error(`blob ${id} arrived incomplete`);
    this.contents.set(id, content);
  }
}

function isBlob(content: Buffer, id: string): boolean {
  const hash = createHash(id.length === 40 ? "sha1" : "sha256");
  return hash.update(`blob ${content.length}\0`).update(content).digest("hex") === id;
}
