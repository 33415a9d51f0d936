import { UserError } from "../common/errors.js";
import type { Review } from "../common/result.js";
import { type Preview, previewOf } from "../estate/preview.js";
import { withRun } from "../net/run.js";
import { renderCodeQuality } from "../report/gitlab.js";
import { renderJson } from "../report/json.js";
import { renderMarkdown } from "../report/markdown.js";
import { renderSarif } from "../report/sarif.js";
import { renderText } from "../report/text.js";
import { review } from "../review.js";
import type { Command, Outcome, Terminal } from "./command.js";
import { oneOf, parseFlags } from "./flags.js";
import { CHECK_FLAGS, type CheckFlags, requestOf } from "./request.js";

export const check: Command = (args, terminal) => {
  const { values, positionals } = parseFlags(args, CHECK_FLAGS, 1);
  return run(values, positionals[0], terminal);
};

export const preview: Command = (args, terminal) => {
  const { values, positionals } = parseFlags(args, CHECK_FLAGS, 3);
  const [provider, version, directory] = positionals;
  if (!provider || !version)
    throw new UserError('preview needs a provider and a version, as in "tflockguard preview hashicorp/aws 6.0.0".');
  return run(values, directory, terminal, { provider, version });
};

async function run(flags: CheckFlags, directory = ".", terminal: Terminal, upgrade?: Preview): Promise<Outcome> {
  const renderers = {
    text: (result: Review) => renderText(result, terminal),
    json: renderJson,
    markdown: renderMarkdown,
    sarif: renderSarif,
    gitlab: renderCodeQuality,
  };
  const format = oneOf("format", flags.format, ["text", "json", "markdown", "sarif", "gitlab"]) ?? "text";
  const [trees, settings] = await requestOf(flags, directory, terminal);
  const result = await withRun(settings, (run) => review({ ...trees, suppose: upgrade && previewOf(upgrade) }, run));
  return { output: renderers[format](result), status: result.verdict === "pass" ? 0 : 1 };
}
