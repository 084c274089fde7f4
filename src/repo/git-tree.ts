import { posix } from "node:path";
import { InputError, UnreadableFile } from "./errors.ts";
import { git, resolveCommit } from "./git.ts";
import { MAX_FILE_BYTES } from "./limits.ts";
import { baseName, childPath, type EntryKind, indexFolders, parentPath, type Tree } from "./tree.ts";

const SYMLINK_MODE = "120000";
/** Linux gives up on a path after this many links. */
const MAX_LINKS = 40;

/** A revision read from git's objects. When `folder` lies below the top of the repository, it is the root. */
export class GitTree implements Tree {
  readonly commit: string;
  private readonly blobs = new Map<string, { id: string; isLink: boolean }>();
  private readonly folders: Map<string, string[]>;
  /** Each object's bytes, or why they cannot be had. */
  private readonly contents = new Map<string, Buffer | string>();

  constructor(
    private readonly folder: string,
    revision: string,
  ) {
    this.commit = resolveCommit(folder, revision);
    const listing = git(folder, ["ls-tree", "-r", "-z", this.commit]);
    if (!listing.ok) throw new InputError(`${folder}: ${listing.stderr}`);
    for (const row of listing.stdout.toString().split("\0")) {
      const tab = row.indexOf("\t");
      const [mode, type, id] = row.slice(0, tab).split(" ");
      if (type === "blob" && id) this.blobs.set(row.slice(tab + 1), { id, isLink: mode === SYMLINK_MODE });
    }
    this.folders = indexFolders(this.blobs.keys());
  }

  kind(path: string): EntryKind | undefined {
    const real = this.follow(path);
    if (real !== undefined && this.folders.has(real)) return "folder";
    return this.blobs.has(real ?? path) || this.blobs.has(path) ? "file" : undefined;
  }

  list(folder: string): readonly string[] {
    const real = this.follow(folder);
    return (real === undefined ? undefined : this.folders.get(real)) ?? [];
  }

  read(path: string): Uint8Array {
    const real = this.follow(path);
    if (real === undefined) throw new UnreadableFile(path, "a link that leaves the repository");
    const content = this.content(real);
    if (typeof content === "string") throw new UnreadableFile(path, content);
    return content;
  }

  prefetch(paths: readonly string[]): void {
    const ids = new Set(paths.flatMap((path) => this.blobs.get(path)?.id ?? []));
    const wanted = [...ids].filter((id) => !this.contents.has(id));
    if (wanted.length === 0) return;
    const { stdout } = git(this.folder, ["cat-file", "--batch"], `${wanted.join("\n")}\n`);
    let offset = 0;
    for (const id of wanted) {
      const headerEnd = stdout.indexOf("\n", offset);
      const size = headerEnd < 0 ? NaN : Number(stdout.toString("latin1", offset, headerEnd).split(" ")[2]);
      if (headerEnd >= 0) offset = headerEnd + 1;
      if (Number.isNaN(size)) {
        this.contents.set(id, "its content is missing from this clone");
        continue;
      }
      this.contents.set(id, size > MAX_FILE_BYTES ? "larger than 8 MiB" : stdout.subarray(offset, offset + size));
      offset += size + 1;
    }
  }

  private content(path: string): Buffer | string {
    this.prefetch([path]);
    return this.contents.get(this.blobs.get(path)?.id ?? "") ?? "no such file";
  }

  /** The path with its links resolved; undefined if one leaves the tree or they form a ring. */
  private follow(path: string, budget = { links: MAX_LINKS }): string | undefined {
    if (this.folders.has(path) || this.blobs.get(path)?.isLink === false) return path;
    const parent = this.follow(parentPath(path), budget);
    if (parent === undefined) return undefined;
    const real = childPath(parent, baseName(path));
    if (!this.blobs.get(real)?.isLink) return real;
    const link = this.content(real).toString();
    const target = posix.join(parent, link).replace(/\/$/, "");
    if (budget.links-- === 0 || link.startsWith("/") || /^\.\.(\/|$)/.test(target)) return undefined;
    return this.follow(target === "." ? "" : target, budget);
  }
}
