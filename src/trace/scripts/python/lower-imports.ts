import { assignment, constant, intrinsic, type Node, sequence, variable } from "../engine/syntax.ts";
import { type Piece, splitAt } from "../lezer.ts";

export const dotted = (pieces: readonly Piece[]): string => pieces.map(({ text }) => text).join("");

export function imports(piece: Piece): Node {
  const at = piece.from;
  const split = piece.parts.findIndex(({ name }) => name === "import");
  const from = dotted(piece.parts.slice(1, Math.max(1, split)));
  const names = piece.parts.slice(split + 1).filter(({ name }) => name !== "(" && name !== ")");
  return sequence(
    splitAt(names, ",").map((group) => {
      const [name = "", alias] = splitAt(group, "as").map(dotted);
      if (from) return assignment(variable(alias ?? name), intrinsic("%import", [constant(from), constant(name)], at));
      const bound = alias === undefined ? (name.split(".")[0] ?? "") : name;
      return sequence([
        intrinsic("%import", [constant(name)], at),
        assignment(variable(alias ?? bound), intrinsic("%import", [constant(bound)], at)),
      ]);
    }),
  );
}
