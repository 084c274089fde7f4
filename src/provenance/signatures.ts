import { bundleFromJSON } from "@sigstore/bundle";
import type { X509Certificate } from "@sigstore/core";
import { PublicKey, TrustedRoot } from "@sigstore/protobuf-specs";
import seeds from "@sigstore/tuf/seeds.json" with { type: "json" };
import { type SignedEntity, toSignedEntity, toTrustMaterial, Verifier } from "@sigstore/verify";
import * as v from "valibot";
import { InputError, messageOf } from "../repo/errors.ts";
import { parseStatement, type Statement } from "./attestations.ts";
import { checkedJson } from "./formats.ts";
import type { Link, Signer } from "./result.ts";

export interface Attestation {
  /** Undefined for a bare signature, or a bundle that is broken. */
  readonly statement: Statement | undefined;
  /** Null where a registry signed with a key of its own. */
  readonly signer: Signer | null;
  readonly signature: Omit<Link, "name">;
}

export const GITHUB_ISSUER = "https://token.actions.githubusercontent.com";
const FULCIO = "1.3.6.1.4.1.57264.1";

/** Fulcio's extensions from 8 on are DER strings. Those before are bare text, and only GitHub's workflows have them. */
function signerOf(certificate: X509Certificate): Signer {
  const bare = (number: number): string | undefined => certificate.extension(`${FULCIO}.${number}`)?.value.toString();
  const field = (number: number, older?: string): string | null =>
    certificate.extension(`${FULCIO}.${number}`)?.valueObj.subs[0]?.value.toString() ?? older ?? null;
  const repository = bare(5);
  return {
    identity: certificate.subjectAltName ?? null,
    issuer: field(8, bare(1)),
    repository: field(12, repository && `https://github.com/${repository}`),
    commit: field(13, bare(3)),
    ref: field(14, bare(6)),
    trigger: field(20, bare(2)),
    run: field(21),
  };
}

/** A file of Sigstore's public repository of keys, as its client ships it. */
function bundled(ending: string): string {
  const targets = Object.values(seeds).flatMap((seed) => Object.entries(seed.targets));
  return Buffer.from(targets.find(([name]) => name.endsWith(ending))?.[1] ?? "", "base64").toString();
}

const KEYS = v.object({ keys: v.array(v.object({ keyId: v.string(), keyUsage: v.string(), publicKey: v.unknown() })) });

const ROOT = v.looseObject({
  mediaType: v.pipe(
    v.string(),
    v.regex(/trustedroot(\+json;version=0\.1|\.v0\.[12]\+json)$/, "this is no trusted root of a known version"),
  ),
});

export class Trust {
  private readonly verifier: Verifier;
  private readonly keys: Record<string, PublicKey>;

  /** `root` is the text of a trusted_root.json; by default, that of Sigstore's public instance. */
  constructor(private readonly root?: string) {
    const { keys } = checkedJson(KEYS, bundled("keys.json"), "the bundled keys");
    const attesting = keys.filter(({ keyUsage }) => keyUsage === "npm:attestations");
    this.keys = Object.fromEntries(attesting.map(({ keyId, publicKey }) => [keyId, PublicKey.fromJSON(publicKey)]));
    const written = checkedJson(ROOT, root ?? bundled("trusted_root.json"), "--trusted-root");
    try {
      this.verifier = new Verifier(toTrustMaterial(TrustedRoot.fromJSON(written), this.keys));
    } catch (error) {
      throw new InputError(`--trusted-root cannot be read: ${messageOf(error)}`);
    }
  }

  /** The statement and the signer are read from the very bytes that are verified. */
  examine(json: object): Attestation {
    try {
      const bundle = bundleFromJSON(json);
      if (bundle.content.$case !== "dsseEnvelope")
        return { statement: undefined, signer: null, signature: { state: "absent", detail: "" } };
      const { payloadType, payload } = bundle.content.dsseEnvelope;
      const entity = toSignedEntity(bundle);
      const signer = entity.key.$case === "certificate" ? signerOf(entity.key.certificate) : null;
      return { statement: parseStatement(payloadType, payload), signer, signature: this.verify(entity) };
    } catch (error) {
      const detail = `the attestation is malformed: ${messageOf(error)}`;
      return { statement: undefined, signer: null, signature: { state: "contradicted", detail } };
    }
  }

  /** The library's own policy on identities takes a pattern that need not match to the end, so it is given none. */
  private verify(entity: SignedEntity): Attestation["signature"] {
    const { key, tlogEntries } = entity;
    const root = this.root === undefined ? "the bundled trust root" : "the given trust root";
    if (key.$case === "public-key" && !Object.hasOwn(this.keys, key.hint))
      return { state: "claimed", detail: `its key, ${key.hint}, is not known` };
    // Rekor 2 records a signed statement as this kind of entry, which the library cannot compare with one.
    if (tlogEntries.some(({ kindVersion: { kind, version } }) => kind === "hashedrekord" && version === "0.0.2"))
      return { state: "claimed", detail: "it is logged in Rekor 2, whose entries cannot be verified here" };
    try {
      this.verifier.verify(entity);
      return { state: "verified", detail: `the signature and its log entry hold under ${root}` };
    } catch (error) {
      return { state: "contradicted", detail: `it does not verify under ${root}: ${messageOf(error)}` };
    }
  }
}
