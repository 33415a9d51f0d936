// The made-up surroundings that a provider runs in.
import { type DeadEnd, DUMMY_UUID } from "./dead-end.js";
import type { Surroundings } from "./plugin.js";
import { DUMMY_AWS_REGION, MARKER } from "./samples.js";

const CERTIFICATE_FILE = "dead-end.pem";

/** Keeps a provider from looking around, and from work that nobody reads. */
export const QUIET_ENVIRONMENT = {
  // The google provider looks for default credentials whatever it is configured with. A file that is named and
  // missing ends that search before it comes to gcloud's files and the metadata service.
  GOOGLE_APPLICATION_CREDENTIALS: "no-credentials.json",
  AWS_EC2_METADATA_DISABLED: "true",
  ARM_PROVIDER_ENHANCED_VALIDATION: "false",
  // Tracing and garbage collection otherwise take longer than the plans.
  TF_LOG_SDK: "off",
  TF_LOG_SDK_PROTO: "off",
  TF_LOG_SDK_FRAMEWORK: "off",
  TF_LOG_SDK_HELPER_SCHEMA: "off",
  TF_LOG_SDK_MUX: "off",
  GOGC: "400",
};

export function dummySurroundings(type: string, { host, certificate }: DeadEnd): Surroundings {
  const files = { [CERTIFICATE_FILE]: certificate, ...(type === "helm" && dummyCharts()) };
  return { env: dummyEnvironment(host), files };
}

/** helm plans a release only if it can load the chart, so the samples for `chart` name local ones. */
function dummyCharts(): Record<string, string> {
  const names = [`${MARKER}1`, `${MARKER}2`];
  return Object.fromEntries(
    names.map((name) => [`${name}/Chart.yaml`, `apiVersion: v2\nname: ${name}\nversion: 0.0.1-${MARKER}\n`]),
  );
}

/** All that a provider finds in its environment, beside the handshake and its home directory. */
function dummyEnvironment(deadEnd: string): Record<string, string> {
  return {
    HTTP_PROXY: `http://${deadEnd}`,
    HTTPS_PROXY: `http://${deadEnd}`,
    // Go reads these on Linux. Elsewhere the Azure providers do not trust the dead end, and stay unconfigured.
    SSL_CERT_FILE: CERTIFICATE_FILE,
    SSL_CERT_DIR: ".",
    // Unset, this would stand for the real service.
    GCE_METADATA_HOST: deadEnd,
    ...QUIET_ENVIRONMENT,
  };
}

/**
 * The provider block for those whose plan hooks need one; names that a version lacks are ignored, and a block's name
 * writes that block. Others stay unconfigured, since an empty block makes many dial a default address. No setting here
 * may make a provider look for credentials or a metadata service.
 */
export function dummyConfiguration(type: string, deadEnd: string): Record<string, unknown> | undefined {
  switch (type) {
    case "aws":
      return {
        access_key: MARKER,
        secret_key: MARKER,
        region: DUMMY_AWS_REGION,
        max_retries: 1,
        skip_credentials_validation: true,
        skip_get_ec2_platforms: true,
        skip_metadata_api_check: true,
        skip_requesting_account_id: true,
      };
    case "google":
    case "google-beta":
      return { access_token: MARKER, project: MARKER, region: `${MARKER}-region1`, zone: `${MARKER}-region1-a` };
    case "azuread":
    case "azurerm":
      return {
        features: {},
        environment: "public",
        subscription_id: DUMMY_UUID,
        tenant_id: DUMMY_UUID,
        client_id: DUMMY_UUID,
        client_secret: MARKER,
        use_cli: false,
        skip_credentials_validation: true,
        skip_provider_registration: true,
      };
    case "helm":
      return { kubernetes: {}, "kubernetes.host": `http://${deadEnd}`, "kubernetes.load_config_file": false };
    default:
      return undefined;
  }
}
