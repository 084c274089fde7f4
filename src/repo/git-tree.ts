import { posix } from "node:path";
import { UnreadableFile } from "./errors.ts";
import { listBlobs, readSmallBlobs, resolveCommit, TOO_LARGE } from "./git.ts";
import { MAX_FILE_BYTES } from "./limits.ts";
import { baseName, childPath, type EntryKind, indexFolders, parentPath, type Tree } from "./tree.ts";

const SYMLINK_MODE = "120000";
/** Linux gives up on a path after this many links. */
const MAX_LINKS = 40;
const LIKELY_READ =
  /^[^/]+$|^(\.github|\.circleci|\.?ci|scripts?|bin|hack|tasks|rakelib)\/|^[^/]+\/([^/]+\/)?(package\.json|conftest\.py|Makefile)$/;
const NEVER_READ = /\.(md|rst|txt|png|jpe?g|gif|svg|pdf|lock|sum|c|h)$|-lock\./;
const MAX_READ_AHEAD = 400;

/** A revision read from git's objects. When `folder` lies below the top of the repository, it is the root. */
export class GitTree implements Tree {
  readonly commit: string;
  private readonly blobs = new Map<string, { id: string; isLink: boolean }>();
  private readonly folders: Map<string, string[]>;
  /** Each object's bytes, or why they cannot be had. */
  private readonly contents = new Map<string, Buffer | string>();
  private hasReadAhead = false;

  /** What `sibling`, another revision of the same repository, has read is not read again. */
  constructor(
    private readonly folder: string,
    revision: string,
    sibling?: GitTree,
  ) {
    this.commit = resolveCommit(folder, revision);
    for (const { path, mode, id } of listBlobs(folder, this.commit))
      this.blobs.set(path, { id, isLink: mode === SYMLINK_MODE });
    this.folders = indexFolders(this.blobs.keys());
    for (const { id } of sibling ? this.blobs.values() : []) {
      const content = sibling?.contents.get(id);
      if (content !== undefined) this.contents.set(id, content);
    }
  }

  kind(path: string): EntryKind | undefined {
    const real = this.realPath(path);
    if (real !== undefined && this.folders.has(real)) return "folder";
    return this.blobs.has(real ?? path) || this.blobs.has(path) ? "file" : undefined;
  }

  list(folder: string): readonly string[] {
    const real = this.realPath(folder);
    return (real === undefined ? undefined : this.folders.get(real)) ?? [];
  }

  read(path: string): Uint8Array {
    const real = this.realPath(path);
    if (real === undefined) throw new UnreadableFile(path, "a link that leaves the repository");
    const content = this.content(real);
    if (typeof content === "string") throw new UnreadableFile(path, content);
    return content;
  }

  /** The files that differ from those of another revision. */
  changedSince(other: GitTree): string[] {
    return [...new Set([...other.blobs.keys(), ...this.blobs.keys()])].filter(
      (path) => this.blobs.get(path)?.id !== other.blobs.get(path)?.id,
    );
  }

  prefetch(paths: readonly string[]): void {
    const missing = (some: readonly string[]): string[] =>
      some.flatMap((path) => this.blobs.get(path)?.id ?? []).filter((id) => !this.contents.has(id));
    if (missing(paths).length === 0) return;
    // Starting git costs as much as reading hundreds of small files, so the first read brings the likely ones too.
    const likely = this.hasReadAhead
      ? []
      : [...this.blobs.keys()]
          .filter((path) => LIKELY_READ.test(path) && !NEVER_READ.test(path))
          .slice(0, MAX_READ_AHEAD);
    this.hasReadAhead = true;
    const wanted = [...new Set(missing([...paths, ...likely]))];
    const found = readSmallBlobs(this.folder, wanted, MAX_FILE_BYTES);
    for (const id of wanted) {
      const content = found.get(id) ?? "its content is missing from this clone";
      this.contents.set(id, content === TOO_LARGE ? "larger than 8 MiB" : content);
    }
  }

  private content(path: string): Buffer | string {
    this.prefetch([path]);
    return this.contents.get(this.blobs.get(path)?.id ?? "") ?? "no such file";
  }

  /** The path with its links resolved; undefined if one leaves the tree or they form a ring. */
  realPath(path: string, budget = { links: MAX_LINKS }): string | undefined {
    if (this.folders.has(path) || this.blobs.get(path)?.isLink === false) return path;
    const parent = this.realPath(parentPath(path), budget);
    if (parent === undefined) return undefined;
    const real = childPath(parent, baseName(path));
    if (!this.blobs.get(real)?.isLink) return real;
    const link = this.content(real).toString();
    const target = posix.join(parent, link).replace(/\/$/, "");
    if (budget.links-- === 0 || link.startsWith("/") || /^\.\.(\/|$)/.test(target)) return undefined;
    return this.realPath(target === "." ? "" : target, budget);
  }
}
