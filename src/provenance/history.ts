import { gitLines } from "../repo/revisions.ts";

export interface Commit {
  readonly id: string;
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
  /** Parents come before their children. */
  readonly commits = new Map<string, Commit>();

  constructor(folder: string, fix: string) {
    const flags = ["-z", "--date-order", "--reverse", "--no-show-signature", "--encoding=UTF-8", "--ignore-missing"];
    const log = ["log", ...flags, "--format=%H %ct %P%n%s%n%B", "--tags", "HEAD", fix, "--"];
    for (const record of gitLines(folder, log, "\0")) {
      const [header = "", subject = ""] = record.split("\n", 2);
      const [id = "", time, ...parents] = header.trimEnd().split(" ");
      const message = record.slice(header.length + subject.length + 2);
      this.commits.set(id, { id, parents, time: Number(time), subject, message });
    }
  }

  /** The commit that a message names by its id, or by the start of it. */
  find(name: string): Commit | undefined {
    if (name.length >= FULL_ID) return this.commits.get(name);
    for (const [id, commit] of this.commits) if (id.startsWith(name)) return commit;
    return undefined;
  }

  /** A commit counts among its own ancestors. */
  ancestors(id: string): Set<string> {
    const found = new Set([id]);
    for (const each of found) for (const parent of this.commits.get(each)?.parents ?? []) found.add(parent);
    return found;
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
}
