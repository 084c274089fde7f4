import { code, listOf } from "../audit/wording.ts";
import type { Statement } from "./attestations.ts";
import { compareHashes, strongestHash } from "./hashes.ts";
import { type Home, repositoryAddress } from "./home.ts";
import { link, shortId, verdictOn } from "./links.ts";
import { type Package, packageText, releaseNamedBy } from "./packages.ts";
import type { Hashes, Link, PublishedFile, Signer } from "./result.ts";
import { type Attestation, GITHUB_ISSUER } from "./signatures.ts";
import type { Tag } from "./tags.ts";
import { spells } from "./versions.ts";

/** What an attestation has to say. None of it comes from the attestation. */
export interface Expected {
  readonly hashes: Hashes;
  readonly package: Package | undefined;
  readonly tag: Tag;
  readonly home: Home;
  /** Where another commit stands in the repository, as a clause. */
  readonly locate: (commit: string) => string;
}

export type Chain = Pick<PublishedFile, "signer" | "links">;

function subjectLink({ subjects }: Statement, expected: Expected): Link {
  const { hashes, tag } = expected;
  const about = (likeness: string) => subjects.filter(({ digest }) => compareHashes(digest, hashes) === likeness);
  const [first] = about("same");
  if (!first) {
    if (about("unknown").length > 0)
      return link("attestation", "claimed", "it has no SHA-256 or SHA-512 digest that can be compared with the file's");
    const others = listOf(subjects.map(({ name, digest }) => `${code(name)} with ${strongestHash(digest)}`));
    return link("attestation", "contradicted", `it is about other bytes: ${others || "none"}`);
  }
  const isExpected = ({ name }: { name: string }): boolean => {
    const named = releaseNamedBy(name);
    return (
      !named || (spells(named.version, tag.version) && packageText(named) === packageText(expected.package ?? named))
    );
  };
  const right = about("same").find(isExpected);
  if (right) return link("attestation", "verified", `it names ${code(right.name)} with this digest`);
  const wanted = `${expected.package ? `${code(expected.package.name)} ` : ""}${code(tag.version.text)}`;
  return link(
    "attestation",
    "contradicted",
    `it names ${code(first.name)}, not ${wanted}; \`--tag\` chooses another release`,
  );
}

/** The signer's own address is not compared: it is a reusable workflow's, whichever repository called that. */
function identityLink({ repository, issuer, identity }: Signer, { addresses, namedBy }: Home): Link {
  const signer = code(identity ?? "a signer without a name");
  if (repository === null) return link("identity", "absent", `the certificate of ${signer} names no repository`);
  const signedIn = `${signer} signed in ${code(repository)}`;
  if (addresses.length === 0)
    return link("identity", "claimed", `${signedIn}; \`--source-repo\` says which repository it should be`);
  const address = addresses.find((each) => each === repositoryAddress(repository));
  if (address === undefined) {
    const wanted = `${namedBy} names ${listOf(addresses.map(code))}`;
    return link("identity", "contradicted", `${signedIn}, but ${wanted}; a fork or a new name needs \`--source-repo\``);
  }
  // Only a forge can vouch for one of its repositories. Another CI service repeats what its customer set up.
  const [host] = address.split("/");
  return issuer === (host === "github.com" ? GITHUB_ISSUER : `https://${host}`)
    ? link("identity", "verified", `${signedIn}, which ${namedBy} names`)
    : link("identity", "claimed", `${signedIn}, on the word of ${code(issuer ?? "no issuer")}, which is not its host`);
}

/** A commit is compared, never a ref: that may be a branch, and a tag can move. */
export function commitLink(commit: string, source: string, { tag, locate }: Pick<Expected, "tag" | "locate">): Link {
  const said = `${source} names ${shortId(commit)}`;
  return commit === tag.commit.id
    ? link("commit", "verified", `${said}, the commit of ${code(tag.name)}`)
    : link("commit", "contradicted", `${said}, ${locate(commit)}, but ${code(tag.name)} is ${shortId(tag.commit.id)}`);
}

export const asClaim = (each: Link, reason?: string): Link =>
  each.state === "verified" ? link(each.name, "claimed", reason ? `${each.detail}; ${reason}` : each.detail) : each;

function sourceLink(signer: Signer, statement: Statement, expected: Expected): Link {
  const stated = statement.commit === undefined ? undefined : commitLink(statement.commit, "the statement", expected);
  if (signer.commit === null)
    return stated ? asClaim(stated, "the certificate names none") : link("commit", "absent", "no commit is named");
  const certified = commitLink(signer.commit, "the certificate", expected);
  if (certified.state === "verified" && stated?.state === "contradicted") return stated;
  return signer.trigger === "pull_request_target"
    ? asClaim(certified, "but under `pull_request_target` that is only the base of the code that ran")
    : certified;
}

function chainOf(statement: Statement, signer: Signer, signed: Attestation["signature"], expected: Expected): Chain {
  const signature: Link = { name: "signature", ...signed };
  const ifSigned = (each: Link): Link => (signature.state === "verified" ? each : asClaim(each));
  const identity = ifSigned(identityLink(signer, expected.home));
  const commit = sourceLink(signer, statement, expected);
  // A fork has the same commits, so the commit counts only on the word of the right repository.
  const links = [ifSigned(subjectLink(statement, expected)), signature, identity];
  return { signer, links: [...links, identity.state === "verified" ? commit : asClaim(commit)] };
}

/** A registry's own signature says that it accepted the file, and nothing of the source. */
function countersignature(statement: Statement, signature: Attestation["signature"], expected: Expected): Link {
  const subject = subjectLink(statement, expected);
  const { state, detail } = subject.state === "verified" || signature.state === "contradicted" ? signature : subject;
  return link("countersignature", state, `the registry's own statement: ${detail}`);
}

const WEIGHT = { contradicted: 0, verified: 1, inconclusive: 2 };

/** The links from a file's digest to the tag's commit. A contradiction in any attestation outweighs the others. */
export function followChain(attestations: readonly Attestation[], expected: Expected): Chain {
  const chains: Chain[] = [];
  const supporting: Link[] = [];
  for (const { statement, signer, signature } of attestations) {
    if (statement && !signer) supporting.push(countersignature(statement, signature, expected));
    else if (statement?.saysOrigin && signer) chains.push(chainOf(statement, signer, signature, expected));
    else if (signature.state === "contradicted") chains.push({ signer, links: [{ name: "signature", ...signature }] });
  }
  const [decisive] = chains.sort((a, b) => WEIGHT[verdictOn(a.links)] - WEIGHT[verdictOn(b.links)]);
  const none = link("attestation", "absent", "no attestation says where the file was built");
  return { signer: decisive?.signer ?? null, links: [...(decisive?.links ?? [none]), ...supporting] };
}
