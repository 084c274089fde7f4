import type { Scanner } from "../../windows/scanner.ts";
import { parseBracedBlock } from "./script-blocks.ts";
import { parseGroup, parseStatement } from "./statements.ts";
import { parseString, parseVariable } from "./strings.ts";
import { constant, type Expression, type Statement } from "./tree.ts";

export const NUMBER = /(0x[\da-f]+|\d+(?:\.\d+)?(?:e[+-]?\d+)?|\.\d+)(?:[kmgtp]b|u?l|[dun])?(?![\w\\])/iy;
export const UNKNOWN_TEXT = /[\uFDD0-\uFDD8]+/y;

const OPERATOR = /-[a-z]+|\?\?(?!=)|\.\.|[+*/%-](?!=)/iy;
const UNARY_OPERATOR = /!|-(?:not|bnot|join|split)(?![a-z])|\+\+|--|[+-]/iy;
const COMPARISON = /^-[ci]?(?:eq|ne|[gl][te]|(?:not)?(?:like|match|contains|in)|replace|split)$/;

/** Loosest first. Comparisons stand with `-join`. */
const LEVELS = [
  ["??"],
  ["-and", "-or", "-xor"],
  ["-band", "-bor", "-bxor"],
  ["-join", "-is", "-isnot", "-as", "-shl", "-shr"],
  ["+", "-"],
  ["*", "/", "%"],
  ["-f"],
  [".."],
];

const levelOf = (operator: string): number =>
  LEVELS.findIndex((level) => level.includes(COMPARISON.test(operator) ? "-join" : operator));

/** Without `allowsList`, a comma ends the expression, as between a method's arguments. */
export function parseExpression(scanner: Scanner, allowsList = true): Expression {
  const condition = parseBinary(scanner, 0, allowsList);
  if (!scanner.skipSpace().take(/\?(?![?.])/y)) return condition;
  return scanner.nested(() => {
    const { at } = scanner;
    const yes = parseExpression(scanner.skipLines(), allowsList);
    scanner.expect(":");
    return { kind: "ternary", condition, yes, no: parseExpression(scanner.skipLines(), allowsList), at };
  });
}

function parseBinary(scanner: Scanner, lowest: number, allowsList: boolean): Expression {
  let left = allowsList ? parseList(scanner, parseUnary) : parseUnary(scanner);
  for (;;) {
    const start = scanner.skipSpace().offset;
    const operator = scanner.sees(/\*>/y) ? undefined : scanner.take(OPERATOR)?.toLowerCase();
    if (operator === undefined || levelOf(operator) < lowest) {
      scanner.offset = start;
      return left;
    }
    const { at } = scanner;
    const right = parseBinary(scanner.skipLines(), levelOf(operator) + 1, allowsList);
    left = { kind: "binary", operator, left, right, at };
  }
}

/** One item, or a list of several with commas between them. */
export function parseList(scanner: Scanner, parseItem: (scanner: Scanner) => Expression): Expression {
  const first = parseItem(scanner);
  const items = [first];
  while (scanner.skipSpace().eat(",")) items.push(parseItem(scanner.skipLines()));
  return items.length === 1 ? first : { kind: "list", items };
}

function parseUnary(scanner: Scanner): Expression {
  return scanner.nested((): Expression => {
    if (scanner.eat(",")) return { kind: "list", items: [parseUnary(scanner.skipLines())] };
    const operator = scanner.take(UNARY_OPERATOR)?.toLowerCase();
    if (operator !== undefined) {
      const operand = parseUnary(scanner.skipLines());
      if (operator !== "++" && operator !== "--") return { kind: "unary", operator, operand };
      return { kind: "increment", target: operand, by: operator === "++" ? 1 : -1, isPrefix: true };
    }
    if (scanner.next === "[") return parseTyped(scanner);
    const target = parseOperand(scanner);
    const sign = scanner.take(/[ \t]*(\+\+|--)/y);
    return sign ? { kind: "increment", target, by: sign === "++" ? 1 : -1, isPrefix: false } : target;
  });
}

/** `[name]`, or an attribute with the text of its arguments. */
export function parseTypeName(scanner: Scanner): { name: string; args: string } {
  scanner.expect("[");
  const written = scanner.skipSpace().take(/[\w.+`]+(?:\[[\w.,\s[\]]*\](?=\s*\]))?/y) ?? scanner.fail("a type's name");
  const start = scanner.offset;
  if (scanner.skipSpace().eat("(")) {
    while (!scanner.skipLines().eat(")")) {
      if (!scanner.take(/[a-z_]\w*|[=,]/iy)) parseExpression(scanner, false);
    }
  }
  const args = scanner.since(start).trim();
  scanner.expect("]");
  return { name: written.toLowerCase().replace(/^system\./, ""), args };
}

function parseTyped(scanner: Scanner): Expression {
  const { name } = parseTypeName(scanner);
  if (!scanner.sees(/[ \t]*(?:[$@("'[{\d!\uFDD0-\uFDD8]|-\d)/y)) return parseAccess(scanner, { kind: "type", name });
  return { kind: "cast", type: name, operand: parseUnary(scanner.skipSpace()) };
}

/** A value with the members, indexes and calls that are written straight after it. */
export const parseOperand = (scanner: Scanner): Expression => parseAccess(scanner, parsePrimary(scanner));

function parsePrimary(scanner: Scanner): Expression {
  if (scanner.eat("(") || scanner.eat("$(")) return parseGroup(scanner, false);
  if (scanner.eat("@(")) return parseGroup(scanner, true);
  if (scanner.eat("@{")) return scanner.nested(() => parseTable(scanner));
  if (scanner.next === "{") return { kind: "block", block: parseBracedBlock(scanner) };
  const digits = scanner.take(NUMBER);
  if (digits !== undefined) return constant(Number(digits));
  const unknown = scanner.take(UNKNOWN_TEXT);
  if (unknown !== undefined) return constant(unknown);
  return parseVariable(scanner) ?? parseString(scanner) ?? scanner.fail("a value");
}

function parseName(scanner: Scanner): Expression {
  const word = scanner.take(/[\w\uFDD0-\uFDD8]+/y);
  return word === undefined ? parsePrimary(scanner) : constant(word);
}

function parseTable(scanner: Scanner): Expression {
  const entries: [Expression, Statement][] = [];
  while (!scanner.skipSeparators().eat("}")) {
    const key = scanner.sees(/[a-z_]/iy) ? parseName(scanner) : parseUnary(scanner);
    scanner.expect("=");
    entries.push([key, parseStatement(scanner.skipLines(), true)]);
  }
  return { kind: "table", entries };
}

function parseAccess(scanner: Scanner, base: Expression): Expression {
  for (let target = base; ;) {
    if (scanner.take(/\??\[/y)) {
      target = { kind: "member", target, name: scanner.nested(() => parseExpression(scanner.skipLines())) };
      scanner.expect("]");
    } else if (scanner.take(/(?:\??\.|::)(?:(?=[\w$("'])|[ \t]*\n\s*(?=[a-z]))/iy)) {
      const { at } = scanner;
      const name = parseName(scanner);
      const isCall = scanner.next === "(" || scanner.next === "{";
      target = isCall
        ? { kind: "method", target, name, args: scanner.nested(() => parseMethodArguments(scanner)), at }
        : { kind: "member", target, name };
    } else return target;
  }
}

function parseMethodArguments(scanner: Scanner): Expression[] {
  if (!scanner.eat("(")) return [parsePrimary(scanner)];
  const args: Expression[] = [];
  while (!scanner.skipLines().eat(")")) {
    if (args.length > 0) scanner.expect(",");
    args.push(parseExpression(scanner.skipLines(), false));
  }
  return args;
}
