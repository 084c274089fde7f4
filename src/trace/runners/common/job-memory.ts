import type { Call } from "../../call.ts";
import type { Workspace } from "../../workspace.ts";

/** What one command leaves behind for later ones of the same job: a configured folder, a built image. */
export class JobMemory<T> {
  constructor(private readonly subject: string) {}

  set({ workspace }: Call, name: string, value: T): void {
    workspace.keep(this.subject, new Map(this.all(workspace)).set(name, value));
  }

  all(workspace: Workspace): ReadonlyMap<string, T> {
    return (workspace.kept(this.subject) as ReadonlyMap<string, T> | undefined) ?? new Map();
  }
}
