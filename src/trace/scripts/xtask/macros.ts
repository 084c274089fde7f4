import { parser } from "@lezer/rust";
import { orUndefined } from "../../../repo/repo.ts";
import { sourceAt } from "../../../repo/source.ts";
import {
  binary,
  conditional,
  constant,
  derived,
  intrinsic,
  jump,
  listOf,
  type Node,
  NULL,
  variable,
} from "../engine/syntax.ts";
import { named, NO_PIECE, parseWith, part, type Piece } from "../lezer.ts";
import { attributed } from "./items.ts";

/** The grammar leaves a macro's input as tokens, so it is parsed again as the items of an array. */
function argumentsOf(tokens: Piece): Piece[] | undefined {
  const wrapped = sourceAt(`const _: _ = [${tokens.text.slice(1, -1)}];`, { path: "", line: 1 });
  const array = orUndefined(() => named(part(parseWith(parser, wrapped), 0), "ArrayExpression"));
  const placed = (piece: Piece): Piece => ({ ...piece, from: tokens.from, parts: piece.parts.map(placed) });
  return array && attributed(array.parts).map(({ piece }) => placed(piece));
}

/** `format!`'s text, or with `...` the command line of xshell's `cmd!`. */
function interpolation(template: Node, values: readonly Node[], at: number): Node {
  if (template.kind !== "literal") return derived([template, ...values]);
  let next = 0;
  const parts = String(template.value)
    .split(/(\{[^{}]*\})/)
    .map((text, index) => {
      if (index % 2 === 0) return constant(text);
      const name = /^\{(\w*)/.exec(text)?.[1] ?? "";
      const value = /^[a-z_]/i.test(name)
        ? variable(name, at)
        : (values[name === "" ? next++ : Number(name)] ?? derived([]));
      return text.endsWith("...}") ? intrinsic("%words", [value], at) : value;
    });
  return { kind: "template", parts };
}

const KNOWN = /^(vec|format|e?println|cmd|env|bail|ensure|assert(_eq|_ne)?)$/;

export function lowerMacro(piece: Piece, lower: (piece: Piece) => Node): Node {
  const at = piece.from;
  const name = part(piece, 0).text.replace(/.*::/, "");
  const fail = jump("return", intrinsic("Err", [], at), at);
  const panic = intrinsic("%panic", [], at);
  if (/^(panic|unreachable|todo|unimplemented)$/.test(name)) return panic;
  if (name === "cfg") return intrinsic("%cfg", [constant(piece.text)], at);
  const pieces = KNOWN.test(name)
    ? argumentsOf(piece.parts.find((one) => one.name.endsWith("Tokens")) ?? NO_PIECE)
    : undefined;
  if (!pieces) return name === "bail" ? fail : derived([]);
  const values = pieces.map(lower);
  const [first = NULL, second = NULL] = values;
  switch (name) {
    case "vec":
      return listOf(values);
    case "format":
      return interpolation(first, values.slice(1), at);
    case "cmd":
      // xshell takes a shell and one text, and duct takes the program and its arguments.
      return values.length === 2 && /^&?(self\.)?sh(ell)?$/.test(pieces[0]?.text ?? "")
        ? intrinsic("%xshell", [interpolation(second, [], at)], at)
        : intrinsic("::cmd", [first, listOf(values.slice(1))], at);
    case "env":
      return intrinsic("::env.var", [first], at);
    case "bail":
      return fail;
    case "ensure":
    case "assert":
      return conditional(first, NULL, name === "ensure" ? fail : panic, at);
    case "assert_eq":
    case "assert_ne":
      return conditional(binary(name === "assert_eq" ? "==" : "!=", first, second), NULL, panic, at);
    default:
      return intrinsic("%print", [interpolation(first, values.slice(1), at)], at);
  }
}
