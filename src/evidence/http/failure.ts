type FailureKind =
  | "timeout"
  | "network"
  | "not-found"
  | "unauthorized"
  | "rate-limited"
  | "status"
  | "redirect"
  | "too-large"
  | "malformed"
  | "host-not-allowed";

/** A request that gave no usable answer. The message is one sentence, and never quotes the reply. */
export class RequestFailure extends Error {
  override name = "RequestFailure";

  constructor(
    readonly kind: FailureKind,
    message: string,
    /** What the user can do about it, as a sentence. */
    readonly remedy: string,
  ) {
    super(message);
  }
}

export const RETRY_LATER = "Run the check again later.";

/** Without the query or credentials, either of which may be a secret. */
export function displayUrl(url: URL): string {
  return `\`${url.host}${url.pathname.replaceAll("`", "%60")}\``;
}

export function failureOfStatus(url: URL, status: number, rateLimited: boolean): RequestFailure {
  const answered = `${displayUrl(url)} answered ${status}`;
  if (status === 429 || (status === 403 && rateLimited)) {
    return new RequestFailure("rate-limited", `${answered}: too many requests.`, RETRY_LATER);
  }
  if (status === 401 || status === 403) {
    return new RequestFailure("unauthorized", `${answered}: access denied.`, "Check the token for that host.");
  }
  if (status === 404 || status === 410) {
    return new RequestFailure("not-found", `${answered}: not found.`, "Check the provider's `source`.");
  }
  return new RequestFailure("status", `${answered}.`, RETRY_LATER);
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
