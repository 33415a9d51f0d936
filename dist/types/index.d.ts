import type { Options } from "./common/options.js";
import type { Report } from "./report/json-types.js";
export { UserError } from "./common/errors.js";
export type * from "./report/json-types.js";
export interface ReviewOptions extends Options {
    /** The directory to review. The default is the current one. */
    path?: string;
    /** Compare with the merge base of this ref and the head. Without it, the whole tree is audited. */
    base?: string;
    /** Review this commit in place of the work tree. */
    head?: string;
    /** Compare the index with HEAD, in place of `base` and `head`. */
    staged?: boolean;
    /** Judge this upgrade in every root, as the `preview` command does. */
    preview?: {
        provider: string;
        version: string;
    };
}
/** Does what `tflockguard check --format json` does. Where that exits with status 2, this throws a UserError. */
export declare function review(options?: ReviewOptions): Promise<Report>;
