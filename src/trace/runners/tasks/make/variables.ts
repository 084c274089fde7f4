import type { Source } from "../../../../repo/source.ts";

/** In the words of `$(origin)`. */
export type Origin =
  | "default"
  | "environment"
  | "file"
  | "environment override"
  | "command line"
  | "override"
  | "automatic";

const PRECEDENCE: readonly Origin[] = [
  "default",
  "environment",
  "file",
  "environment override",
  "command line",
  "override",
  "automatic",
];

export interface Variable {
  readonly value: string;
  /** Whether the value is expanded again at each use. */
  readonly isRecursive: boolean;
  readonly origin: Origin;
  /** The lines of a `define`, with their places. */
  readonly body?: Source;
}

/** The variables of the makefile, of one target, or of one function call. */
export class Scope {
  private readonly own = new Map<string, Variable | undefined>();
  private readonly exports = new Map<string, boolean>();

  /** The outermost scope has the environment for a parent. */
  constructor(private readonly parent: Scope | ((name: string) => Variable | undefined)) {}

  get(name: string): Variable | undefined {
    return this.own.has(name)
      ? this.own.get(name)
      : this.parent instanceof Scope
        ? this.parent.get(name)
        : this.parent(name);
  }

  /** Has no effect on a variable whose origin takes precedence. */
  set(name: string, variable: Variable): void {
    const present = this.get(name)?.origin ?? "default";
    if (PRECEDENCE.indexOf(variable.origin) >= PRECEDENCE.indexOf(present)) this.own.set(name, variable);
  }

  delete(name: string): void {
    this.own.set(name, undefined);
  }

  /** A scope within this one that binds automatic variables or a function's parameters. */
  binding(values: Iterable<readonly [string, string]>): Scope {
    const inner = new Scope(this);
    for (const [name, value] of values) inner.own.set(name, { value, isRecursive: false, origin: "automatic" });
    return inner;
  }

  markExport(name: string, isExported: boolean): void {
    this.exports.set(name, isExported);
  }

  /** What `export` or `unexport` last said of the variable, if anything. */
  exportMark(name: string): boolean | undefined {
    return this.exports.get(name) ?? (this.parent instanceof Scope ? this.parent.exportMark(name) : undefined);
  }

  names(): Set<string> {
    const names = this.parent instanceof Scope ? this.parent.names() : new Set<string>();
    for (const name of this.own.keys()) names.add(name);
    return names;
  }
}
