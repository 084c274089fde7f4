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

export interface Provenance extends GitAnswer {
  readonly schemaVersion: 1;
  readonly caveat: string;
}
