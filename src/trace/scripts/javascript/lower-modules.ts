import type * as t from "@babel/types";
import { assignment, attribute, holding, intrinsic, type Node, NULL, sequence, variable } from "../engine/syntax.ts";
import { lower } from "./lower.ts";

const nameOf = (node: t.Identifier | t.StringLiteral): string => (node.type === "Identifier" ? node.name : node.value);

export function imports(node: t.ImportDeclaration, at: number): Node {
  if (node.importKind === "type") return NULL;
  return holding(intrinsic("%import", [lower(node.source)], at), at, (module) =>
    sequence(
      node.specifiers.map((one) => {
        const whole = one.type === "ImportDefaultSpecifier" ? intrinsic("%default", [module], at) : module;
        return assignment(
          lower(one.local),
          one.type === "ImportSpecifier" ? attribute(module, nameOf(one.imported), at) : whole,
        );
      }),
    ),
  );
}

export const exported = (name: string, value: Node, at: number): Node =>
  assignment(attribute(variable("exports", at), name, at), value);

export function exportsOf({ declaration, specifiers, source }: t.ExportNamedDeclaration, at: number): Node {
  const ids =
    declaration?.type === "VariableDeclaration"
      ? declaration.declarations.map(({ id }) => id)
      : declaration && "id" in declaration
        ? [declaration.id]
        : [];
  const declared = ids.flatMap((id) => (id?.type === "Identifier" ? [exported(id.name, lower(id), at)] : []));
  const listed = specifiers.flatMap((one) => {
    if (one.type !== "ExportSpecifier") return [];
    const value = source
      ? attribute(intrinsic("%import", [lower(source)], at), nameOf(one.local), at)
      : lower(one.local);
    return [exported(nameOf(one.exported), value, at)];
  });
  return sequence([lower(declaration), ...declared, ...listed]);
}
