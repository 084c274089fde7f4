import { createHash, generateKeyPairSync, sign } from "node:crypto";
import { dsse } from "@sigstore/core";
import { initializeCA, initializeCTLog, initializeTLog } from "@sigstore/mock";

const IN_TOTO = "application/vnd.in-toto+json";
const LOG = "https://log.example.com";
const EXTENSIONS = { issuer: 8, repository: 12, commit: 13, ref: 14, trigger: 20 };
const OLDER_EXTENSIONS = { issuer: 1, trigger: 2, commit: 3, repository: 5, ref: 6 };

export const digest = (algorithm, bytes, encoding = "hex") => createHash(algorithm).update(bytes).digest(encoding);

const keyPair = () => generateKeyPairSync("ec", { namedCurve: "P-256" });
const der = ({ publicKey }) => publicKey.export({ format: "der", type: "spki" });

const logOf = (keys) => ({
  baseUrl: LOG,
  publicKey: { rawBytes: der(keys).toString("base64"), keyDetails: "PKIX_ECDSA_P256_SHA_256" },
  logId: { keyId: digest("sha256", der(keys), "base64") },
});

/** A throwaway Sigstore: its trusted root, and a function that signs a statement as a workflow would. */
export async function makeAuthority() {
  const [authorityKeys, certificateLogKeys, logKeys] = [keyPair(), keyPair(), keyPair()];
  // The root's own validity starts when it is made, to the second.
  const clock = new Date(Math.ceil(Date.now() / 1000) * 1000 + 60_000);
  const authority = await initializeCA(authorityKeys, await initializeCTLog(certificateLogKeys, clock), clock);
  const log = await initializeTLog(LOG, logKeys, clock);
  const root = {
    mediaType: "application/vnd.dev.sigstore.trustedroot+json;version=0.1",
    certificateAuthorities: [
      { certChain: { certificates: [{ rawBytes: Buffer.from(authority.rootCertificate).toString("base64") }] } },
    ],
    tlogs: [logOf(logKeys)],
    ctlogs: [logOf(certificateLogKeys)],
  };

  async function attest(statement, { identity, isOlder = false, payloadType = IN_TOTO, ...claims }) {
    const keys = keyPair();
    const extensions = Object.entries(isOlder ? OLDER_EXTENSIONS : EXTENSIONS)
      .filter(([name]) => claims[name] !== undefined)
      .map(([name, number]) => ({ oid: `1.3.6.1.4.1.57264.1.${number}`, value: claims[name], legacy: isOlder }));
    const certificate = await authority.issueCertificate({
      publicKey: der(keys),
      subjectAltName: identity,
      extensions,
    });
    const payload = Buffer.from(JSON.stringify(statement));
    const signature = sign("sha256", dsse.preAuthEncoding(payloadType, payload), keys.privateKey).toString("base64");
    const spec = {
      payloadHash: { algorithm: "sha256", value: digest("sha256", payload) },
      signatures: [{ signature }],
    };
    const [entry] = Object.values(await log.log({ apiVersion: "0.0.1", kind: "dsse", spec }));
    const { inclusionProof: proof, signedEntryTimestamp } = entry.verification;
    const logged = {
      logIndex: String(entry.logIndex),
      logId: root.tlogs[0].logId,
      kindVersion: { kind: "dsse", version: "0.0.1" },
      integratedTime: String(entry.integratedTime),
      inclusionPromise: { signedEntryTimestamp },
      inclusionProof: {
        ...proof,
        rootHash: Buffer.from(proof.rootHash, "hex").toString("base64"),
        checkpoint: { envelope: proof.checkpoint },
      },
      canonicalizedBody: entry.body,
    };
    return {
      mediaType: "application/vnd.dev.sigstore.bundle.v0.3+json",
      verificationMaterial: {
        certificate: { rawBytes: Buffer.from(certificate).toString("base64") },
        tlogEntries: [logged],
      },
      dsseEnvelope: { payload: payload.toString("base64"), payloadType, signatures: [{ sig: signature }] },
    };
  }

  return { root, attest };
}

export const asPep740 = ({ verificationMaterial: { certificate, tlogEntries }, dsseEnvelope }) => ({
  version: 1,
  verification_material: { certificate: certificate.rawBytes, transparency_entries: tlogEntries },
  envelope: { statement: dsseEnvelope.payload, signature: dsseEnvelope.signatures[0].sig },
});

export const asPypiProvenance = (bundle) => ({
  version: 1,
  attestation_bundles: [{ publisher: { kind: "GitHub", repository: "acme/lib" }, attestations: [asPep740(bundle)] }],
});
