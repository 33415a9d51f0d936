// One running provider process, and the gRPC connection to it.
import { type ChildProcess, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { Client, credentials, status } from "@grpc/grpc-js";
import { shorten } from "../../common/wording.js";
import { cleanupOnExit } from "../../common/cleanup.js";
import { type Calls, messages, methodPath, type ProtocolVersion, type WireSchema } from "./protocol.js";
import { MARKER } from "./samples.js";

const HANDSHAKE = {
  // The protocol's fixed value. It only tells a provider that it was not started by hand.
  TF_PLUGIN_MAGIC_COOKIE: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
  PLUGIN_PROTOCOL_VERSIONS: "5,6",
  // On Windows, providers built before May 2019 do not start without a range of ports.
  PLUGIN_MIN_PORT: "10000",
  PLUGIN_MAX_PORT: "25000",
};
const MAX_MESSAGE_BYTES = 256 * 1024 * 1024;
const MAX_HANDSHAKE_CHARACTERS = 4096;

/** The process crashed or stopped answering, and has been ended. */
export class PluginLost extends Error {
  override name = "PluginLost";
  constructor(readonly reason: "crashed" | "timed out") {
    super(`the provider ${reason}`);
  }
}

export interface Plugin {
  decodeSchema: (bytes: Uint8Array) => WireSchema;
  call<C extends keyof Calls>(call: C, request: Calls[C]["request"], timeoutMs: number): Promise<Calls[C]["response"]>;
  /** Resolves when the process has gone. */
  stop(): Promise<void>;
}

export interface Surroundings {
  env: Record<string, string>;
  /** Texts by path, put in the directory that the provider starts in. */
  files: Record<string, string>;
}

/** Starts a provider in a directory of its own. It inherits nothing from this process's environment. */
export async function startPlugin(
  binary: string,
  { env, files }: Surroundings,
  timeoutMs: number,
  deadline?: AbortSignal,
): Promise<Plugin> {
  deadline?.throwIfAborted();
  // The marker in its name exposes defaults that are made from the home directory.
  const home = mkdtempSync(path.join(tmpdir(), `${MARKER}-`));
  const removeHome = cleanupOnExit(() => rmSync(home, { recursive: true, force: true, maxRetries: 3 }));
  let child: ChildProcess;
  try {
    for (const [file, text] of Object.entries(files)) {
      mkdirSync(path.dirname(path.join(home, file)), { recursive: true });
      writeFileSync(path.join(home, file), text);
    }
    child = spawn(path.resolve(binary), [], {
      cwd: home,
      env: { ...env, ...placesIn(home), ...HANDSHAKE },
      stdio: ["ignore", "pipe", "ignore"],
      // A process group of its own, so that whatever it starts ends with it.
      detached: process.platform !== "win32",
    });
  } catch (error) {
    removeHome();
    throw error;
  }
  const gone = new Promise((resolve) => child.once("exit", resolve).once("error", resolve));
  const kill = cleanupOnExit(() => killGroup(child));
  deadline?.addEventListener("abort", kill);
  const end = async (): Promise<void> => {
    deadline?.removeEventListener("abort", kill);
    kill();
    await gone;
    child.stdout?.destroy();
    removeHome();
  };

  try {
    return connect(parseHandshake(await firstLine(child, timeoutMs)), end);
  } catch (error) {
    await end();
    throw error;
  }
}

/** On Windows, Node fills in the user's own profile, `TEMP` and `PATH` unless they are given. */
function placesIn(home: string): Record<string, string> {
  const drive = path.parse(home).root.replace(/[\\/]$/, "");
  const names = ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP", "PATH"];
  return {
    ...Object.fromEntries(names.map((name) => [name, home])),
    HOMEDRIVE: drive,
    HOMEPATH: home.slice(drive.length),
  };
}

function killGroup(child: ChildProcess): void {
  if (child.pid === undefined) return;
  try {
    process.kill(-child.pid, "SIGKILL");
  } catch {
    // The group is already empty, or this is Windows, which has none.
    child.kill("SIGKILL");
  }
}

function firstLine(child: ChildProcess, timeoutMs: number): Promise<string> {
  let timer: NodeJS.Timeout;
  return new Promise<string>((resolve, reject) => {
    timer = setTimeout(() => reject(new Error(`the provider did not start within ${timeoutMs / 1000} s`)), timeoutMs);
    child.once("error", reject);
    child.once("close", (code, signal) => reject(new Error(`the provider ended at once (${signal ?? code})`)));
    let text = "";
    const read = (chunk: Buffer): void => {
      text += chunk.toString();
      if (!text.includes("\n") && text.length < MAX_HANDSHAKE_CHARACTERS) return;
      child.stdout?.off("data", read).resume();
      resolve(text.split("\n")[0] ?? "");
    };
    child.stdout?.on("data", read);
  }).finally(() => clearTimeout(timer));
}

interface Handshake {
  version: ProtocolVersion;
  target: string;
}

function parseHandshake(line: string): Handshake {
  const [core, version, network, address = "", transport] = line.trim().split("|");
  if (core !== "1") throw new Error(`the binary is not a provider: it printed "${shorten(line, 80)}"`);
  if ((version !== "5" && version !== "6") || transport !== "grpc") {
    throw new Error("the provider speaks neither plugin protocol 5 nor 6");
  }
  if (network !== "unix" && !/^127\.0\.0\.1:\d+$/.test(address)) {
    throw new Error("the provider listens on an address outside this machine");
  }
  return { version: version === "5" ? 5 : 6, target: `${network === "unix" ? "unix" : "ipv4"}:${address}` };
}

function connect({ version, target }: Handshake, end: () => Promise<void>): Plugin {
  const root = messages(version);
  const client = new Client(target, credentials.createInsecure(), {
    "grpc.max_receive_message_length": MAX_MESSAGE_BYTES,
    "grpc.enable_http_proxy": 0,
    "grpc.enable_channelz": 0,
    "grpc.enable_retries": 0,
  });
  const stop = (): Promise<void> => {
    client.close();
    return end();
  };

  return {
    stop,
    decodeSchema: (bytes) => root.lookupType("Schema").decode(bytes) as unknown as WireSchema,
    call: <C extends keyof Calls>(call: C, request: Calls[C]["request"], timeoutMs: number) =>
      new Promise<Calls[C]["response"]>((resolve, reject) => {
        client.makeUnaryRequest(
          methodPath(version, call),
          (value) => Buffer.from(root.lookupType(`${call}Request`).encode(value).finish()),
          (bytes) => root.lookupType(`${call}Response`).decode(bytes) as unknown as Calls[C]["response"],
          request,
          { deadline: Date.now() + timeoutMs },
          (error, response) => {
            if (response) resolve(response);
            // The provider's handler returned a Go error, and the process is well.
            else if (error?.code === status.UNKNOWN) reject(new Error(error.details));
            else {
              const lost = new PluginLost(error?.code === status.DEADLINE_EXCEEDED ? "timed out" : "crashed");
              stop().then(() => reject(lost), reject);
            }
          },
        );
      }),
  };
}
