import type { Position } from "../../hcl/source.js";

export interface PipelineCommand {
  /** One simple command on one line. An action is "uses NAME", an included file "local PATH", a variable "NAME VALUE". */
  text: string;
  /** Or make's target. */
  job: string;
  at: Position;
  /** Where it runs, from the top of the repository. A part that is not known has a `$` in it. */
  directory: string;
  /** It runs only under a condition that nothing in the pipeline is seen to meet. */
  isOptional?: boolean;
}

/** A line that makes `init` pass over the lock. */
export interface LockBypass {
  kind: "upgrade" | "delete";
  job: string;
  at: Position;
}

/** A file that bypasses the locks in a pipeline that applies. */
export interface Pipeline {
  path: string;
  /** The pipeline's own file, which is `path` or reaches it. */
  entry: string;
  /** In the order of the file. */
  bypasses: [LockBypass, ...LockBypass[]];
}
