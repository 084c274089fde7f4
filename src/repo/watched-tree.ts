import { orUndefined } from "./repo.ts";
import type { EntryKind, Tree } from "./tree.ts";

/** A tree that notes what is asked of it, so that work done on it can be reused for a tree that would answer alike. */
export class WatchedTree implements Tree {
  private readonly kinds = new Map<string, EntryKind | undefined>();
  private readonly listings = new Map<string, readonly string[]>();
  private readonly contents = new Map<string, Uint8Array | undefined>();

  constructor(private readonly inner: Tree) {}

  kind(path: string): EntryKind | undefined {
    const kind = this.inner.kind(path);
    this.kinds.set(path, kind);
    return kind;
  }

  list(folder: string): readonly string[] {
    const names = this.inner.list(folder);
    this.listings.set(folder, names);
    return names;
  }

  read(path: string): Uint8Array {
    this.contents.set(path, undefined);
    const bytes = this.inner.read(path);
    this.contents.set(path, bytes);
    return bytes;
  }

  realPath(path: string): string | undefined {
    return this.inner.realPath?.(path);
  }

  prefetch(paths: readonly string[]): void {
    this.inner.prefetch?.(paths);
  }

  /** Whether another tree gives every answer that this one has given. */
  agreesWith(other: Tree): boolean {
    for (const [path, kind] of this.kinds) if (other.kind(path) !== kind) return false;
    for (const [folder, names] of this.listings) if (other.list(folder).join("/") !== names.join("/")) return false;
    other.prefetch?.([...this.contents.keys()]);
    return [...this.contents].every(([path, bytes]) => {
      const theirs = orUndefined(() => other.read(path));
      return bytes && theirs ? Buffer.compare(bytes, theirs) === 0 : bytes === theirs;
    });
  }
}
