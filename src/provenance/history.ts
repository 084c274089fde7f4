import { memoised } from "../collections.ts";
import { gitLines } from "../repo/revisions.ts";

export interface Commit {
  readonly id: string;
  /** Its place in an order in which parents come before their children. */
  readonly position: number;
  readonly parents: readonly string[];
  /** When it was committed, in seconds. */
  readonly time: number;
  readonly subject: string;
  readonly message: string;
}

const FULL_ID = 40;

export const isoTime = (seconds: number): string => new Date(seconds * 1000).toISOString().replace(".000", "");

/** The commits behind every tag and HEAD, read once, so that ancestry takes no further process and trusts no clock. */
export class History {
  /** In the order of their positions. */
  readonly commits = new Map<string, Commit>();

  constructor(folder: string, fix: string) {
    const flags = ["-z", "--date-order", "--reverse", "--no-show-signature", "--encoding=UTF-8", "--ignore-missing"];
    const log = ["log", ...flags, "--format=%H %ct %P%n%s%n%B", "--tags", "HEAD", fix, "--"];
    for (const record of gitLines(folder, log, "\0")) {
      const [header = "", subject = ""] = record.split("\n", 2);
      const [id = "", time, ...parents] = header.trimEnd().split(" ");
      const message = record.slice(header.length + subject.length + 2);
      this.commits.set(id, { id, position: this.commits.size, parents, time: Number(time), subject, message });
    }
  }

  /** The commit that a message names by its id, or by the start of it. */
  find(name: string): Commit | undefined {
    if (name.length >= FULL_ID) return this.commits.get(name);
    for (const [id, commit] of this.commits) if (id.startsWith(name)) return commit;
    return undefined;
  }

  /** A commit counts among its own ancestors. */
  readonly ancestors = memoised((id: string): ReadonlySet<string> => this.walkBack(id, 0));

  isAncestor(older: Commit, newer: Commit): boolean {
    return this.walkBack(newer.id, older.position).has(older.id);
  }

  /** The commits that have one of these among their ancestors. */
  descendants(ids: Iterable<string>): Set<string> {
    const found = new Set(ids);
    for (const { id, parents } of this.commits.values()) if (parents.some((parent) => found.has(parent))) found.add(id);
    return found;
  }

  /** The commits that `id` has and `other` has not. */
  beyond(id: string, other: string): string[] {
    const shared = this.ancestors(other);
    return [...this.ancestors(id)].filter((each) => !shared.has(each));
  }

  private walkBack(id: string, lowestPosition: number): Set<string> {
    const found = new Set([id]);
    for (const each of found) {
      const commit = this.commits.get(each);
      if (commit && commit.position > lowestPosition) for (const parent of commit.parents) found.add(parent);
    }
    return found;
  }
}
