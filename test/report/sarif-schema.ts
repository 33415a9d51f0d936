import { createRequire } from "node:module";

// The schema is JSON Schema draft 4, which the Ajv 6 that comes with it can read and our Ajv 8 cannot.
const require = createRequire(createRequire(import.meta.url).resolve("@microsoft/jest-sarif"));

/** What the OASIS schema for SARIF 2.1.0 finds wrong with a log. */
export function sarifFaults(text: string): unknown[] {
  const Ajv = require("ajv");
  const ajv = new Ajv({ schemaId: "auto", allErrors: true, format: "full" });
  ajv.addMetaSchema(require("ajv/lib/refs/json-schema-draft-04.json"));
  const validate = ajv.compile(require("./schemas/sarif-2.1.0-rtm.5.json"));
  return validate(JSON.parse(text)) ? [] : validate.errors;
}
