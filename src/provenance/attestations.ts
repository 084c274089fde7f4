import * as v from "valibot";
import { InputError } from "../repo/errors.ts";
import { checked, checkedJson, HASHES } from "./formats.ts";

const IN_TOTO = "application/vnd.in-toto+json";
const BUNDLE_0_3 = "application/vnd.dev.sigstore.bundle.v0.3+json";

const VERSION_1 = v.literal(1, ({ received }) => `version ${received} is not known; a newer groundwire may read it`);

const PEP_740 = v.object({
  version: VERSION_1,
  verification_material: v.object({ certificate: v.string(), transparency_entries: v.array(v.unknown()) }),
  envelope: v.object({ statement: v.string(), signature: v.string() }),
});

const PYPI_PROVENANCE = v.object({
  version: VERSION_1,
  attestation_bundles: v.array(v.object({ attestations: v.array(PEP_740) })),
});

const BUNDLE = v.looseObject({ mediaType: v.string() });
const BUNDLE_LIST = v.object({ attestations: v.array(v.object({ bundle: BUNDLE })) });

const asBundle = ({ verification_material: material, envelope }: v.InferOutput<typeof PEP_740>): object => ({
  mediaType: BUNDLE_0_3,
  verificationMaterial: { certificate: { rawBytes: material.certificate }, tlogEntries: material.transparency_entries },
  dsseEnvelope: { payload: envelope.statement, payloadType: IN_TOTO, signatures: [{ sig: envelope.signature }] },
});

/**
 * The Sigstore bundles in npm's or PyPI's answer, a PEP 740 attestation, or bundles one to a line. Whatever such a
 * document says around its bundles is unsigned, and is dropped.
 */
export function parseBundles(text: string, what: string): object[] {
  return text.split(/(?<=\})\s*\n(?=\{"\w)/).flatMap((part) => {
    const document = checkedJson(v.looseObject({}), part, what);
    if ("attestation_bundles" in document)
      return checked(PYPI_PROVENANCE, document, what).attestation_bundles.flatMap((each) =>
        each.attestations.map(asBundle),
      );
    if ("attestations" in document)
      return checked(BUNDLE_LIST, document, what).attestations.map(({ bundle }) => bundle);
    if ("envelope" in document) return asBundle(checked(PEP_740, document, what));
    if ("mediaType" in document) return document;
    throw new InputError(`${what} is no Sigstore bundle, npm attestation list, or PEP 740 attestation or provenance`);
  });
}

const SOURCES = v.optional(
  v.array(
    v.object({ digest: v.optional(v.object({ gitCommit: v.optional(v.string()), sha1: v.optional(v.string()) })) }),
  ),
);

const STATEMENT = v.object({
  subject: v.array(v.object({ name: v.optional(v.string(), ""), digest: v.optional(HASHES, {}) })),
  predicateType: v.string(),
  predicate: v.optional(v.unknown()),
});

const SLSA = v.object({ materials: SOURCES, buildDefinition: v.optional(v.object({ resolvedDependencies: SOURCES })) });

/** Other statements, such as a bill of materials or a scan, may be about a file that their signer did not make. */
const SAYS_ORIGIN = /^https:\/\/(slsa\.dev\/provenance\/v(0\.2|1)|[^/]+\/attestations\/publish\/v1)$/;

export interface Statement {
  readonly subjects: v.InferOutput<typeof STATEMENT>["subject"];
  readonly saysOrigin: boolean;
  /** The source, in the signer's own words. PyPI's statement has none. */
  readonly commit: string | undefined;
}

/** @throws InputError */
export function parseStatement(payloadType: string, payload: Buffer): Statement {
  if (payloadType !== IN_TOTO) throw new InputError(`what is signed is ${payloadType}, and no in-toto statement`);
  const { subject, predicateType, predicate } = checkedJson(STATEMENT, payload.toString(), "the signed statement");
  const slsa = v.is(SLSA, predicate) ? predicate : undefined;
  return {
    subjects: subject,
    saysOrigin: SAYS_ORIGIN.test(predicateType),
    commit: slsa?.buildDefinition?.resolvedDependencies?.[0]?.digest?.gitCommit ?? slsa?.materials?.[0]?.digest?.sha1,
  };
}
