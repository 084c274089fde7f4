import type { Call } from "../../call.ts";
import type { Workspace } from "../../workspace.ts";

/** What one command leaves behind for later ones of the same job: a configured folder, a built image. */
export class JobMemory<T> {
  private readonly byJob = new WeakMap<Workspace, Map<string, T>>();

  constructor(private readonly subject: string) {}

  set({ workspace, at }: Call, name: string, value: T): void {
    this.byJob.set(workspace, new Map(this.all(workspace)).set(name, value));
    // A new fact keeps the tracer from reusing what it traced before.
    workspace.learn(`reader ${this.subject} ${name} ${at.path}:${at.line}`, at);
  }

  all(workspace: Workspace): ReadonlyMap<string, T> {
    return this.byJob.get(workspace) ?? new Map<string, T>();
  }
}
