import { callMethod } from "./calls.ts";
import { external } from "./members.ts";
import type { Run } from "./run.ts";
import { Scope } from "./scope.ts";
import { type ClassNode, SELF, SUPER } from "./syntax.ts";
import { type Args, type Bag, bag, cell, opaque, type Value } from "./values.ts";
import { evaluate, evaluateAll } from "./evaluate.ts";

/** A library's base class, such as `ast.NodeVisitor` or `HTMLParser`, calls back the handlers that the script defines. */
export function visitWith(run: Run, visitor: Bag, args: Args): Value {
  const handlers = visitor.parents
    .flatMap((type) => (type.type === "bag" ? [...type.fields.keys()] : []))
    .filter((name) => /^(visit|handle)_/.test(name));
  const item = run.derive(...args.values);
  // A handler that goes on to its children would only reach the same handlers again.
  for (const name of run.active.some((node) => handlers.includes(node.name)) ? [] : handlers)
    run.branch(item, () => callMethod(run, visitor, name, { values: [item, item], at: args.at }));
  return item;
}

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
