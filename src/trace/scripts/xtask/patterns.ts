import {
  anyOf,
  assignment,
  attribute,
  binary,
  constant,
  derived,
  intrinsic,
  logical,
  type Node,
  sequence,
  variable,
} from "../engine/syntax.ts";
import { named, NO_PIECE, part, type Piece } from "../lezer.ts";
import { attributed } from "./items.ts";

export const YES = constant(true);

export const elements = (piece: Piece): Piece[] => attributed(piece.parts).map((one) => one.piece);

export const allOf = (tests: readonly Node[]): Node => tests.reduce((left, right) => logical("and", left, right), YES);

/** Tests a value against a pattern, and binds the pattern's names. */
export function lowerPattern(pattern: Piece, value: Node, lower: (piece: Piece) => Node): Node {
  const at = pattern.from;
  const match = (inner: Piece, held: Node): Node => lowerPattern(inner, held, lower);
  const [head = NO_PIECE, ...rest] = elements(pattern);
  const is = ({ text }: Piece): Node => intrinsic("%is", [value, constant(text.replace(/.*::/, ""))], at);
  const positions = (patterns: readonly Piece[]): Node[] =>
    patterns.map((inner, index) => match(inner, { kind: "member", object: value, key: constant(index), at }));
  switch (pattern.name) {
    case "BoundIdentifier":
      return /^[A-Z]/.test(pattern.text) ? is(pattern) : sequence([assignment(variable(pattern.text), value), YES]);
    case "ScopedIdentifier":
      return is(pattern);
    case "LiteralPattern":
      return binary("==", value, lower(part(pattern, -1)));
    case "OrPattern":
      return anyOf([part(pattern, 0), part(pattern, -1)].map((inner) => match(inner, value)));
    case "RefPattern":
    case "ReferencePattern":
    case "MutPattern":
      return match(part(pattern, -1), value);
    case "TuplePattern":
      if (!head.name.endsWith("TypeIdentifier")) return allOf(positions(elements(pattern)));
      return allOf([
        is(head),
        ...(/^(Ok|Some)$/.test(head.text) ? rest.map((inner) => match(inner, value)) : positions(rest)),
      ]);
    case "StructPattern": {
      const fields = elements(part(pattern, -1)).filter(({ name }) => name === "FieldPattern");
      return allOf([
        is(head),
        ...fields.map((field) =>
          match(part(field, -1), attribute(value, (named(field, "FieldIdentifier") ?? part(field, -1)).text, at)),
        ),
      ]);
    }
    default:
      return /^(_|\.\.|)$/.test(pattern.text) ? YES : derived([value]);
  }
}
