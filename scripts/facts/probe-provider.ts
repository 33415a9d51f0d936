// Probes one binary from start to finish. A review keeps its session open instead, to validate blocks as well.
import type { TypeFacts, TypeKey } from "../../src/providers/facts/types.js";
import { probeTypes, type TypeQuestions } from "../../src/providers/probe/probe.js";
import { type Limits, openSession } from "../../src/providers/probe/session.js";

export interface ProbeOptions extends TypeQuestions {
  /** The last part of the provider's address, which selects its dummy configuration. */
  providerType: string;
  limits: Limits;
}

/** It throws if the binary does not start or gives no schema. */
export async function probeProvider(binary: string, options: ProbeOptions): Promise<Map<TypeKey, TypeFacts>> {
  const session = await openSession(binary, options.providerType, options.limits);
  try {
    return await probeTypes(session, options);
  } finally {
    await session.close();
  }
}
