/** How a commit was tied to the fix, as a copy of it or as its revert. `mention` and `subject` are only claims. */
export type Match = "ancestry" | "message" | "patch" | "content" | "mention" | "subject";

export interface CommitFacts {
  readonly commit: string;
  readonly subject: string;
  readonly committedAt: string;
}

export interface Release {
  readonly tag: string;
  readonly version: string;
  readonly commit: string;
  /** Null for a lightweight tag, as is `taggedAt`. */
  readonly tagObject: string | null;
  readonly taggedAt: string | null;
  readonly committedAt: string;
  /** The commits that the tag has and the fix has not. */
  readonly ahead: number;
  /** The commits that the fix has and the tag has not. */
  readonly behind: number;
  readonly mergeBase: string | null;
  readonly holdsFix: boolean;
}

/** The first stable release of one line, such as 6.3, to get the fix or a copy of it. */
export interface Line {
  readonly line: string;
  readonly tag: string;
  readonly commit: string;
  readonly previousTag: string | null;
  /** The commit that carries the fix there. */
  readonly carrier: string;
  readonly matchedBy: Match;
}

export interface Revert {
  /** When matched by `content`, a merge or a tagged commit in which the fix is seen to be gone. */
  readonly commit: string;
  readonly matchedBy: Match;
  /** The first stable tag that lacks the fix because of it. */
  readonly tag: string | null;
}

export interface SourceVersion {
  readonly version: string;
  readonly path: string;
  /** The tag of that version. */
  readonly tag: string | null;
  readonly lacksFix: boolean;
}

export interface GitAnswer {
  readonly status: "released" | "backported" | "reverted" | "unreleased" | "inconclusive";
  /** Null in a shallow clone. */
  readonly fix: CommitFacts | null;
  /** What stands before the version in the tags that were considered, without a `v`. */
  readonly tagPrefixes: readonly string[];
  readonly firstStable: Release | null;
  readonly previousStable: Release | null;
  /** Only if it came before `firstStable`. */
  readonly firstPrerelease: Release | null;
  readonly latestStable: { readonly tag: string; readonly holdsFix: boolean } | null;
  readonly lines: readonly Line[];
  readonly reverts: readonly Revert[];
  readonly sourceVersion: SourceVersion | null;
  readonly notes: readonly string[];
}

export type LinkState = "verified" | "claimed" | "absent" | "contradicted";

export type LinkName =
  | "tag"
  | "listing"
  | "digest"
  | "attestation"
  | "signature"
  | "identity"
  | "commit"
  | "countersignature"
  | "remote_tag"
  | "release";

export interface Link {
  readonly name: LinkName;
  readonly state: LinkState;
  readonly detail: string;
}

/** Hexadecimal digests by algorithm. */
export type Hashes = Readonly<Partial<Record<"sha1" | "sha256" | "sha512", string>>>;

/** What a signing certificate says. It is only as good as the `signature` link. */
export interface Signer {
  readonly identity: string | null;
  readonly issuer: string | null;
  readonly repository: string | null;
  readonly commit: string | null;
  readonly ref: string | null;
  readonly trigger: string | null;
  readonly run: string | null;
}

export interface PublishedFile {
  readonly name: string;
  /** Of the bytes; as the registry lists them if the bytes could not be had. */
  readonly hashes: Hashes;
  readonly uploadedAt: string | null;
  /** The publisher's reason, which may be empty; null if the file is not yanked. */
  readonly yanked: string | null;
  readonly deprecated: string | null;
  readonly signer: Signer | null;
  readonly links: readonly Link[];
}

export interface Published {
  /** As `npm:NAME` or `pypi:NAME`. */
  readonly package: string | null;
  readonly tag: string | null;
  readonly commit: string | null;
  /** Those that concern the release as a whole. */
  readonly links: readonly Link[];
  readonly files: readonly PublishedFile[];
}

export interface GitHubRelease {
  readonly url: string | null;
  readonly publishedAt: string | null;
  readonly draft: boolean | null;
  readonly prerelease: boolean | null;
  readonly links: readonly Link[];
}

export type Verdict = "verified" | "inconclusive" | "contradicted";

export interface Provenance extends GitAnswer {
  readonly schemaVersion: 1;
  /** On the published files and GitHub's record. Null if no file was asked about and nothing is amiss. */
  readonly verdict: Verdict | null;
  readonly published: Published | null;
  readonly githubRelease: GitHubRelease | null;
  readonly caveat: string;
}
