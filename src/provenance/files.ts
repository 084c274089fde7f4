import { createReadStream, readFileSync } from "node:fs";
import { basename } from "node:path";
import { InputError, messageOf } from "../repo/errors.ts";
import { parseBundles } from "./attestations.ts";
import { asClaim, commitLink, type Expected, followChain } from "./chain.ts";
import { compareHashes, hashOf, strongestHash } from "./hashes.ts";
import { link, orReason } from "./links.ts";
import type { Listing, Registry } from "./registries/registry.ts";
import type { Hashes, Link, PublishedFile } from "./result.ts";
import type { Trust } from "./signatures.ts";

/** What every file of a release is held to. */
export interface Standard extends Omit<Expected, "hashes"> {
  readonly trust: Trust;
}

const ATTESTATION_TYPES = "application/vnd.pypi.integrity.v1+json, application/json";

const chainFrom = (bundles: readonly object[], hashes: Hashes, { trust, ...expected }: Standard) =>
  followChain(
    bundles.map((bundle) => trust.examine(bundle)),
    { ...expected, hashes },
  );

function digestLink(listed: Hashes, found: Hashes | string): Link {
  if (typeof found === "string") return link("digest", "claimed", `the bytes were not read: ${found}`);
  switch (compareHashes(listed, found)) {
    case "same":
      return link("digest", "verified", "the downloaded bytes have the digest that the registry lists");
    case "different":
      return link("digest", "contradicted", `the bytes differ from the registry's ${strongestHash(listed)}`);
    case "unknown":
      return link("digest", "absent", "the registry lists no SHA-256 or SHA-512 digest");
  }
}

export async function checkListedFile(
  registry: Registry,
  listing: Listing,
  standard: Standard,
): Promise<PublishedFile> {
  const { name, url, uploadedAt, yanked, deprecated, attestationUrl, commit } = listing;
  const fetchBundles = async (): Promise<object[]> => {
    const text = attestationUrl === undefined ? undefined : await registry.text(attestationUrl, ATTESTATION_TYPES);
    return text === undefined ? [] : parseBundles(text, "the registry's attestation");
  };
  const [found = "it is gone", bundles] = await Promise.all([
    orReason(() => registry.hash(url)),
    orReason(fetchBundles),
  ]);
  const hashes = typeof found === "string" ? listing.hashes : found;
  const { signer, links } =
    typeof bundles === "string"
      ? { signer: null, links: [link("attestation", "absent", bundles)] }
      : chainFrom(bundles, hashes, standard);
  const unsigned =
    commit === undefined || signer ? [] : [asClaim(commitLink(commit, "the unsigned `gitHead`", standard))];
  return {
    name,
    hashes,
    uploadedAt,
    yanked,
    deprecated,
    signer,
    links: [digestLink(listing.hashes, found), ...links, ...unsigned],
  };
}

function unreadable(flag: string, error: unknown): never {
  throw new InputError(`${flag}: ${messageOf(error)}`);
}

export function readText(flag: string, path: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    return unreadable(flag, error);
  }
}

export interface LocalFile {
  readonly name: string;
  readonly hashes: Hashes;
  readonly bundles: readonly object[];
}

export const readLocalFile = async (artifact: string, attestation: string | undefined): Promise<LocalFile> => ({
  name: basename(artifact),
  hashes: await hashOf(createReadStream(artifact)).catch((error: unknown) => unreadable("--artifact", error)),
  bundles: attestation === undefined ? [] : parseBundles(readText("--attestation", attestation), attestation),
});

export const checkLocalFile = ({ name, hashes, bundles }: LocalFile, standard: Standard): PublishedFile => ({
  name,
  hashes,
  uploadedAt: null,
  yanked: null,
  deprecated: null,
  ...chainFrom(bundles, hashes, standard),
});
