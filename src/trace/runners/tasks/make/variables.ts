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

type Lookup = (name: string) => Variable | undefined;

/** The variables of the makefile, of one target, or of one function call. */
export class Scope {
  private readonly own = new Map<string, Variable | undefined>();
  private readonly exports = new Map<string, boolean>();
  /** The variables that go to recipes although nothing marks them for export. */
  private readonly implied = new Set<string>();

  /** `given` has the variables that are worked out on demand: the environment, or a rule's automatic ones. */
  constructor(
    private readonly parent: Scope | undefined,
    private readonly given?: Lookup,
  ) {}

  get(name: string): Variable | undefined {
    return this.own.has(name) ? this.own.get(name) : (this.given?.(name) ?? this.parent?.get(name));
  }

  /** Has no effect on a variable whose origin takes precedence. */
  set(name: string, variable: Variable): void {
    const present = this.get(name)?.origin ?? "default";
    if (PRECEDENCE.indexOf(variable.origin) < PRECEDENCE.indexOf(present)) return;
    this.own.set(name, variable);
    if (variable.origin === "command line" || present.startsWith("environment")) this.implied.add(name);
  }

  delete(name: string): void {
    this.own.set(name, undefined);
  }

  /** A scope within this one that binds a function's parameters. */
  binding(values: Iterable<readonly [string, string]>): Scope {
    const inner = new Scope(this);
    for (const [name, value] of values) inner.own.set(name, automatic(value));
    return inner;
  }

  markExport(name: string, isExported: boolean): void {
    this.exports.set(name, isExported);
  }

  /** What `export` or `unexport` last said of the variable, if anything. */
  exportMark(name: string): boolean | undefined {
    return this.exports.get(name) ?? this.parent?.exportMark(name);
  }

  /** The names that may be exported. */
  exportable(exportsAll: boolean): Set<string> {
    const names = this.parent?.exportable(exportsAll) ?? new Set<string>();
    for (const name of exportsAll ? this.own.keys() : [...this.implied, ...this.exports.keys()]) names.add(name);
    return names;
  }
}

export const automatic = (value: string): Variable => ({ value, isRecursive: false, origin: "automatic" });
