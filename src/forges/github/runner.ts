import type { Severity } from "../../common/result.js";

export interface Annotation {
  severity: Severity;
  title: string;
  message: string;
  file?: string;
  line?: number;
}

/** The job that the Action runs in. Nothing here escapes text: callers make it inert first. */
export interface Runner {
  env: NodeJS.ProcessEnv;
  input(name: string): string;
  mask(secret: string): void;
  setOutput(name: string, value: string): void;
  log(text: string): void;
  debug(text: string): void;
  annotate(annotation: Annotation): void;
  summarise(markdown: string): Promise<void>;
}
