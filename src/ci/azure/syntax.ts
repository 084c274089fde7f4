import { Tokens } from "../common/tokens.ts";

export type Expression =
  | { readonly kind: "literal"; readonly value: string | number | boolean | null }
  | { readonly kind: "name"; readonly name: string }
  | { readonly kind: "index"; readonly target: Expression; readonly key: Expression }
  | { readonly kind: "call"; readonly name: string; readonly args: readonly Expression[] };

const TOKEN = /'(?:[^']|'')*'|-?\d+(?:\.\d+)*(?![A-Za-z_])|[\w\uFDD0-\uFDD8][\w\uFDD0-\uFDD8-]*|\S/g;

const literal = (value: string | number | boolean | null): Expression => ({ kind: "literal", value });

function atom(tokens: Tokens): Expression {
  const token = tokens.next();
  if (/^'./s.test(token)) return literal(token.slice(1, -1).replaceAll("''", "'"));
  if (/^-?\d/.test(token)) return literal(Number.isNaN(Number(token)) ? token : Number(token));
  if (/^[\uFDD0-\uFDD8]/.test(token)) return literal(token);
  if (!/^\w/.test(token)) return tokens.reject();
  const name = token.toLowerCase();
  if (name === "true" || name === "false") return literal(name === "true");
  if (name === "null") return literal(null);
  if (!tokens.accept("(")) return { kind: "name", name };
  const args = tokens.peek() === ")" ? [] : tokens.separated(",", () => expression(tokens));
  tokens.expect(")");
  return { kind: "call", name, args };
}

function indexed(tokens: Tokens, target: Expression): Expression {
  const sign = tokens.accept(".", "[");
  if (!sign) return target;
  const key = sign === "." ? literal(tokens.next()) : expression(tokens);
  if (sign === "[") tokens.expect("]");
  return tokens.nested(() => indexed(tokens, { kind: "index", target, key }));
}

const expression = (tokens: Tokens): Expression => tokens.nested(() => indexed(tokens, atom(tokens)));

/** Undefined if the text is not an expression. Names and functions are in lower case, as the language ignores case. */
export const parseExpression = (text: string): Expression | undefined => Tokens.parse(text, TOKEN, expression);
