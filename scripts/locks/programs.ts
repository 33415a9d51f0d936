import { execFile } from "node:child_process";
import { packageFile } from "../../src/common/package.js";

export const CLI = [process.execPath, packageFile("dist/cli.js")];

export interface Ending {
  status: number;
  stdout: string;
  stderr: string;
}

/** Not synchronous, since the registry that the program asks runs in this process. */
export function runProgram(
  [program = "", ...args]: string[],
  cwd: string,
  env: Record<string, string>,
): Promise<Ending> {
  return new Promise((resolve, reject) => {
    execFile(
      program,
      args,
      { cwd, env: { PATH: process.env.PATH, ...env }, maxBuffer: 2 ** 28 },
      (error, stdout, stderr) => {
        const status = error ? error.code : 0;
        if (typeof status === "number") resolve({ status, stdout, stderr });
        else reject(new Error(`${program} could not be run: ${error?.message}`));
      },
    );
  });
}
