import { readFile } from "node:fs/promises";
import { UserError } from "../../common/errors.js";
import { code } from "../../common/wording.js";
import { type JsonObject, parseObject } from "../../net/json.js";
import { planOf, type Plan } from "./plan.js";

// A plan holds secrets, so no message here quotes it, nor JSON.parse's errors, which do.

const REMEDY = "Run `terraform plan -out=tfplan`, then `terraform show -json tfplan > plan.json`, and pass that file.";

export async function readPlan(file: string): Promise<Plan> {
  const refuse = (cause: string): never => {
    throw new UserError(`The plan ${code(file)} ${cause}. ${REMEDY}`);
  };
  const bytes = await readFile(file).catch(({ code: reason }: NodeJS.ErrnoException) =>
    refuse(
      reason === "ENOENT" ? "does not exist" : reason === "EISDIR" ? "is a directory" : `cannot be read (${reason})`,
    ),
  );
  if (bytes.toString("latin1", 0, 2) === "PK") refuse("is a binary plan or a zip file, not JSON");
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) refuse("is compressed with gzip");

  let text: string;
  try {
    text = decode(bytes).trim();
  } catch {
    return refuse("is too large to read");
  }
  if (!text) refuse("is empty");
  const document = parse(text) ?? embeddedDocument(text, refuse);
  if ("@level" in document) refuse("is the log of `plan -json`, which does not say what forces a replacement");
  if (!("planned_values" in document || "resource_changes" in document || "errored" in document)) {
    const isState = "lineage" in document || "values" in document || Object.keys(document).join() === "format_version";
    refuse(isState ? "is a state, not a plan" : "is JSON, but not a plan");
  }
  if (typeof document.format_version === "string" && !/^[01]\./.test(document.format_version)) {
    throw new UserError(`The plan ${code(file)} is in a newer format than tflockguard can read. Update tflockguard.`);
  }
  return planOf(document) ?? refuse("has `resource_changes` that are not as Terraform writes them");
}

/** Windows PowerShell's `>` writes UTF-16. Without a byte order mark, the zero half of the first character shows it. */
function decode(bytes: Buffer): string {
  const [first, second] = bytes;
  if ((first === 0xfe && second === 0xff) || first === 0) {
    return Buffer.from(bytes.subarray(0, bytes.length & ~1))
      .swap16()
      .toString("utf16le");
  }
  return bytes.toString((first === 0xff && second === 0xfe) || second === 0 ? "utf16le" : "utf8");
}

/** The wrappers of setup-terraform and Terragrunt put log lines around the plan's one line. */
function embeddedDocument(text: string, refuse: (cause: string) => never): JsonObject {
  const lines = text.split(/\r?\n/);
  const plans = lines.filter((line) => line.startsWith('{"format_version"'));
  if (plans.length > 1) refuse("holds several documents, and each root needs a file of its own");
  const document = parse(plans[0] ?? lines.find((line) => line.startsWith('{"@level"')) ?? "");
  return document ?? refuse(text.startsWith("{") ? "is cut short or is not valid JSON" : "is not a JSON plan");
}

function parse(text: string): JsonObject | undefined {
  try {
    return parseObject(text);
  } catch {
    return undefined;
  }
}
