/** Octokit repeats no request that fails under this name. */
const FINAL = "AbortError";

/** Ends a request that gets no answer, and gives up on an API that keeps the job waiting, so that the verdict comes. */
export class Watchdog {
  private hasAnswered = false;
  private strikes = 0;
  private lastStrikeAt = 0;

  constructor(private readonly patienceMs: number) {}

  /** Throws once there is no use in asking. An API that has worked in this run gets a second chance. */
  check(): void {
    if (this.strikes > (this.hasAnswered ? 1 : 0)) throw Object.assign(this.silence(), { name: FINAL });
  }

  async watch(send: (signal: AbortSignal) => Promise<Response>): Promise<Response> {
    this.check();
    const startedAt = performance.now();
    const controller = new AbortController();
    const timer = setTimeout(() => controller.abort(this.silence()), this.patienceMs).unref();
    try {
      const response = await send(controller.signal);
      // The body gets as long again.
      timer.refresh();
      if (response.status < 500) this.hasAnswered = true;
      // A proxy in front of a silent server answers for it, in the end.
      else if (!this.hasAnswered) this.noteFailure(startedAt);
      return response;
    } catch (error) {
      clearTimeout(timer);
      this.noteFailure(startedAt);
      this.check();
      throw error;
    }
  }

  /** Only a slow failure counts, and requests that waited together count once. */
  private noteFailure(startedAt: number): void {
    if (performance.now() - startedAt < this.patienceMs / 2 || startedAt < this.lastStrikeAt) return;
    this.strikes++;
    this.lastStrikeAt = performance.now();
  }

  private silence(): Error {
    return new Error(`GitHub did not answer within ${this.patienceMs / 1000} s`);
  }
}
