import { isDeepStrictEqual } from "node:util";
import type { Call } from "../../call.ts";
import type { Fact, Workspace } from "../../workspace.ts";

interface Note<T> {
  readonly name: string;
  readonly value: T;
  readonly fact: Fact;
}

/**
 * What one command leaves behind for later ones of the same job: a configured folder, a built image. Each step gets a
 * copy of the workspace, so the values are kept with the repository, and a workspace's facts say which of them hold.
 */
export class JobMemory<T> {
  constructor(private readonly subject: string) {}

  set({ workspace, at }: Call, name: string, value: T): void {
    const notes = this.notes(workspace);
    const namesakes = notes.filter((note) => note.name === name);
    // Matrix legs that leave the same value learn the same fact, and so go on sharing their traces.
    let current = namesakes.find((note) => isDeepStrictEqual(note.value, value));
    if (!current) notes.push((current = { name, value, fact: `reader ${this.subject} ${notes.length}` }));
    for (const note of namesakes) if (note !== current) workspace.forget(note.fact);
    workspace.learn(current.fact, at);
  }

  all(workspace: Workspace): ReadonlyMap<string, T> {
    const holding = this.notes(workspace).filter(({ fact }) => workspace.since(fact));
    return new Map(holding.map(({ name, value }) => [name, value]));
  }

  private notes({ repo }: Workspace): Note<T>[] {
    return repo.remember(this, "", () => []);
  }
}
