// hcl2json sets globals and can deadlock, so it runs only here, on a thread that can be abandoned.
import { parentPort } from "node:worker_threads";
import { parse } from "@cdktf/hcl2json";
import { messageOf } from "../common/errors.js";

parentPort?.on("message", (text: string) => {
  parse("input", text).then(
    () => parentPort?.postMessage(""),
    (error: unknown) => parentPort?.postMessage(messageOf(error)),
  );
});
