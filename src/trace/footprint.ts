import type { Location } from "../repo/source.ts";

/** A workspace's fact, written file or note. */
export interface Entry {
  readonly value: unknown;
  readonly at: Location | undefined;
}

interface Read {
  /** As it was before the work began. */
  readonly entry: Entry | undefined;
  /** Whether its place counted, besides its value. */
  readonly withPlace: boolean;
}

interface Write {
  readonly key: string;
  readonly entry: Entry | undefined;
  readonly replaced: Entry | undefined;
}

/** What some work has read of a workspace, and what it has written. */
export interface Footprint {
  readonly reads: ReadonlyMap<string, Read>;
  readonly writes: readonly Write[];
}

/** Takes the footprint of work that is going on. */
export class Recorder implements Footprint {
  readonly reads = new Map<string, Read>();
  readonly writes: Write[] = [];
  private readonly written = new Map<string, { first: Write; last: Write }>();

  noteRead(key: string, entry: Entry | undefined, withPlace: boolean): void {
    const first = this.written.get(key)?.first;
    // To read back a value that the work wrote itself is to depend on nothing.
    if (withPlace || !(first || this.reads.has(key)))
      this.reads.set(key, { entry: first ? first.replaced : entry, withPlace });
  }

  noteWrite(write: Write): void {
    const earlier = this.written.get(write.key);
    if (earlier && earlier.last.entry?.value === write.entry?.value) return;
    this.written.set(write.key, { first: earlier?.first ?? write, last: write });
    this.writes.push(write);
  }

  add({ reads, writes }: Footprint): void {
    reads.forEach(({ entry, withPlace }, key) => this.noteRead(key, entry, withPlace));
    for (const write of writes) this.noteWrite(write);
  }
}
