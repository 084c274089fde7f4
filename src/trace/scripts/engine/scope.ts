import type { Cell, Value } from "./values.ts";

export class Scope {
  constructor(
    readonly outer?: Scope,
    readonly names = new Map<string, Cell<Value>>(),
  ) {}

  find(name: string): Cell<Value> | undefined {
    return this.names.get(name) ?? this.outer?.find(name);
  }
}
