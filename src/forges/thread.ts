// Keeps one comment of ours on a pull or merge request.
import { retrying } from "./patience.js";

export interface ThreadState {
  /** Those that start with our marker and that this token wrote, since anyone can paste a marker. Oldest first. */
  comments: { id: number; body: string }[];
  /** A newer run has the last word. */
  isSuperseded: boolean;
}

export interface Thread {
  read(): Promise<ThreadState>;
  /** Makes one attempt. */
  create(body: string): Promise<unknown>;
  update(id: number, body: string): Promise<unknown>;
  /** Succeeds if the comment is gone already. */
  remove(id: number): Promise<unknown>;
  mayPass(this: void, error: unknown): boolean;
}

/**
 * Writes what `compose` makes of the present text, if anything. No forge can create a comment only if there is none,
 * so two runs may both do so. Each then looks again, and all agree that the oldest stays.
 */
export async function keepOneComment(
  thread: Thread,
  state: ThreadState,
  compose: (previous: string | undefined) => string | undefined,
): Promise<void> {
  const [kept, ...others] = state.comments;
  const body = state.isSuperseded ? undefined : compose(kept?.body);
  if (kept) {
    if (body !== undefined && body.trim() !== kept.body.trim()) await thread.update(kept.id, body);
    for (const { id } of others) await thread.remove(id);
  } else if (body !== undefined) {
    const hasLanded = async (): Promise<boolean> => (await thread.read()).comments.length > 0;
    await retrying(() => thread.create(body), thread.mayPass, hasLanded);
    // The comment is written. If it has a twin that cannot be seen now, the next run removes that.
    const after = await thread.read().catch(() => undefined);
    if (after?.comments.length) await keepOneComment(thread, after, compose);
  }
}
