/** What a command needs to know of the process that runs it. */
export interface Terminal {
  colour: boolean;
  onProgress(this: void, message: string): void;
}

/** Commands return what to print. Only the entry point prints it. */
export interface Outcome {
  output: string | Buffer;
  status: 0 | 1;
}

export type Command = (args: string[], terminal: Terminal) => Promise<Outcome>;
