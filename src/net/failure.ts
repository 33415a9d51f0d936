type FailureKind =
  | "offline"
  | "timeout"
  | "network"
  | "not-found"
  | "unauthorized"
  | "rate-limited"
  | "status"
  | "redirect"
  | "too-large"
  | "malformed"
  | "unsupported"
  | "host-not-allowed";

/** A request that gave no usable answer. The message is one sentence, and never quotes the reply. */
export class RequestFailure extends Error {
  override name = "RequestFailure";

  constructor(
    readonly kind: FailureKind,
    message: string,
    /** What the user can do about it, as a sentence. */
    readonly remedy: string,
    /** How long the server asks to be left alone. */
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }

  /** A dropped connection or a 5xx is often one bad server behind a balancer, and a rate limit lifts. */
  get mayPass(): boolean {
    return this.kind === "network" || this.kind === "status" || this.kind === "rate-limited";
  }
}

export const RETRY_LATER = "Run the check again later.";

/** Without the query or credentials, either of which may be a secret. */
export function displayUrl(url: URL): string {
  return `\`${url.host}${url.pathname.replaceAll("`", "%60")}\``;
}

export function offlineFailure(): RequestFailure {
  return new RequestFailure("offline", "This run is offline.", "Run it online.");
}

export function timedOut(host: string, timeoutMs: number): RequestFailure {
  const remedy = "Run the check again, or raise `TFLOCKGUARD_DEADLINE_SECONDS`.";
  return new RequestFailure("timeout", `\`${host}\` did not answer within the ${timeoutMs / 1000} s deadline.`, remedy);
}

export function failureOfStatus(url: URL, status: number, header: (name: string) => string | null): RequestFailure {
  const answered = `${displayUrl(url)} answered ${status}`;
  // GitHub's hourly limit names no pause, and does not lift while anyone would wait.
  const pause = pauseOf(header("retry-after")) ?? (header("x-ratelimit-remaining") === "0" ? Infinity : undefined);
  if (status === 429 || (status === 403 && pause !== undefined)) {
    return new RequestFailure("rate-limited", `${answered}: too many requests.`, RETRY_LATER, pause);
  }
  if (status === 401 || status === 403) {
    return new RequestFailure("unauthorized", `${answered}: access denied.`, "Check the token for that host.");
  }
  if (status === 404 || status === 410) {
    return new RequestFailure("not-found", `${answered}: not found.`, "Check its `source`.");
  }
  return new RequestFailure("status", `${answered}.`, RETRY_LATER, status < 500 ? Infinity : pause);
}

/** `Retry-After` is a number of seconds or a date. */
function pauseOf(text: string | null): number | undefined {
  const pause = /^\d+$/.test(text ?? "") ? Number(text) * 1000 : Date.parse(text ?? "") - Date.now();
  return Number.isNaN(pause) ? undefined : Math.max(pause, 0);
}

/** Turns the failure of a request into a value, and lets every other error through. */
export async function attempt<T>(request: Promise<T>): Promise<T | RequestFailure> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof RequestFailure) return error;
    throw error;
  }
}

/** For a document that need not exist. */
export async function unlessMissing<T>(request: Promise<T>): Promise<T | undefined> {
  const result = await attempt(request);
  if (!(result instanceof RequestFailure)) return result;
  if (result.kind === "not-found") return undefined;
  throw result;
}
