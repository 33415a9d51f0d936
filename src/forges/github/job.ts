import { patienceMs } from "../patience.js";
import { type Api, openApi } from "./api.js";
import { type JobContext, readContext } from "./context.js";
import { type Inputs, readInputs } from "./inputs.js";
import { Mishaps } from "./mishaps.js";
import type { Runner } from "./runner.js";

/** What every stage of a run needs. */
export interface Job {
  runner: Runner;
  context: JobContext;
  inputs: Inputs;
  api: Api;
  mishaps: Mishaps;
}

export function openJob(runner: Runner): Job {
  const context = readContext(runner.env);
  const inputs = readInputs(runner, context);
  const api = openApi(context, inputs.token, patienceMs(runner.env));
  return { runner, context, inputs, api, mishaps: new Mishaps() };
}
