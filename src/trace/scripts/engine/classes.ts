import { external } from "./members.ts";
import type { Run } from "./run.ts";
import { Scope } from "./scope.ts";
import { type ClassNode, SELF, SUPER } from "./syntax.ts";
import { bag, cell, opaque, type Value } from "./values.ts";
import { evaluate, evaluateAll } from "./evaluate.ts";

export function evaluateClass(run: Run, node: ClassNode, scope: Scope): Value {
  const parents = evaluateAll(run, node.bases, scope);
  const known = scope.names.get(node.name);
  const earlier = known && run.read(known);
  const lineage = [
    node.name,
    ...parents.flatMap((parent) =>
      parent.type === "bag"
        ? parent.lineage
        : parent.type === "opaque"
          ? (parent.path?.split(".").slice(-1) ?? [])
          : [],
    ),
  ];
  // Ruby reopens a class or module, which may be a library's.
  const missing = run.globals.find(SELF)
    ? (name: string) => (/^[A-Z]/.test(name) ? external(run, `${node.name}.${name}`, run.call.at) : opaque())
    : undefined;
  const type =
    earlier?.type === "bag" && earlier.isClass ? earlier : bag({}, { parents, lineage, isClass: true, missing });
  scope.names.set(node.name, cell(type));
  const outer = new Scope(
    scope,
    new Map([
      [SELF, cell(type)],
      [SUPER, cell(type)],
    ]),
  );
  evaluate(run, node.body, new Scope(outer, type.fields));
  return type;
}
