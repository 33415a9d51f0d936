/** The run cannot go on, for a reason that the user can mend. Its message says how. */
export declare class UserError extends Error {
    name: string;
}
export declare function messageOf(error: unknown): string;
