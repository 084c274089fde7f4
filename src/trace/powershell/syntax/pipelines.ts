import { NUMBER, parseExpression, parseList, parseOperand, UNKNOWN_TEXT } from "./expressions.ts";
import type { Scanner } from "../../windows/scanner.ts";
import { parseStatement } from "./statements.ts";
import { parseBareWord, parseVariable } from "./strings.ts";
import { type ArgumentNode, constant, type Expression, type Redirection, type Stage, type Statement } from "./tree.ts";

export const END_OF_COMMAND = /[\n;)}|&]|$/y;

const EXPRESSION_START = /[$(@'"[{!,+-]/y;
const REDIRECTION = /[1-6*]?>(?:>|&[12])?/y;
const PARAMETER = /-([a-z_?][\w-]*)(?=[\s;|&(){}:]|$)/iy;
const READS_STATUS = /&&|\|\||.{0,200}(?:\n\s{0,200}.{0,200})?(?:\$\?|LASTEXITCODE)/iy;
const SPLAT = /@(\w+(?::\w+)?)(?=[\s;|&)}]|$)/y;

/** Pipelines joined by `&&` and `||`, or an assignment. */
export function parseChain(scanner: Scanner, wantsValue: boolean): Statement {
  let left = parsePipeline(scanner, wantsValue);
  for (;;) {
    const operator = scanner.skipSpace().take(/&&|\|\|/y);
    if (operator !== "&&" && operator !== "||") return left;
    const { at } = scanner;
    left = { kind: "chain", left, operator, right: parsePipeline(scanner.skipLines(), false), at };
  }
}

function parsePipeline(scanner: Scanner, wantsValue: boolean): Statement {
  const { at } = scanner;
  const first = startsExpression(scanner, wantsValue) ? parseValueStage(scanner) : parseCommand(scanner);
  const operator = first.kind === "value" ? scanner.take(/([-+*/%]?|\?\?)=/y) : undefined;
  if (first.kind === "value" && operator !== undefined) {
    return { kind: "assignment", target: first.value, operator, value: parseStatement(scanner.skipLines(), true), at };
  }
  const stages = [first];
  while (scanner.takeAhead(/\|(?!\|)/y)) stages.push(parseCommand(scanner.skipLines()));
  return { kind: "pipeline", stages, inBackground: scanner.skipSpace().take(/&(?!&)/y) !== undefined, at };
}

/** Text that the CI system fills in is taken for a value where one is wanted and no argument follows. */
function startsExpression(scanner: Scanner, wantsValue: boolean): boolean {
  if (scanner.sees(EXPRESSION_START) || scanner.sees(NUMBER)) return true;
  const start = scanner.offset;
  const standsAlone =
    wantsValue &&
    scanner.take(UNKNOWN_TEXT) !== undefined &&
    scanner.skipSpace().sees(/[\n;)}]|$|-(?:eq|ne|[gl][te]|and|or)\b/iy);
  scanner.offset = start;
  return standsAlone;
}

function parseValueStage(scanner: Scanner): Stage {
  const { at } = scanner;
  const value = parseExpression(scanner);
  let redirection: Redirection | undefined;
  while (scanner.skipSpace().sees(REDIRECTION)) redirection = parseRedirection(scanner) ?? redirection;
  return { kind: "value", value, redirection, at };
}

function parseRedirection(scanner: Scanner): Redirection | undefined {
  const operator = scanner.take(REDIRECTION) ?? "";
  if (operator.includes("&")) return undefined;
  const target = parseWord(scanner.skipSpace());
  return /^[1*]?>/.test(operator) ? { target, appends: operator.endsWith(">>") } : undefined;
}

function parseCommand(scanner: Scanner): Stage {
  const { at } = scanner;
  const operator = scanner.take(/&|\.(?=[\s$("'{])/y);
  const name = parseWord(scanner.skipSpace());
  const args: ArgumentNode[] = [];
  let redirection: Redirection | undefined;
  while (!scanner.skipSpace().sees(END_OF_COMMAND)) {
    if (scanner.sees(REDIRECTION)) redirection = parseRedirection(scanner) ?? redirection;
    else if (scanner.take(/--%(?=\s)/y)) args.push(...parseVerbatim(scanner));
    else args.push(parseArgument(scanner));
  }
  return {
    kind: "command",
    name,
    isDotted: operator === ".",
    isStatusRead: scanner.sees(READS_STATUS),
    args,
    redirection,
    at,
  };
}

/** After `--%` the rest of the line is passed as it is, but for `%NAME%`. */
function parseVerbatim(scanner: Scanner): ArgumentNode[] {
  const words = scanner.take(/[^\n|]*/y)?.match(/(?:"[^"]*"|\S)+/g) ?? [];
  return words.map((word) => {
    const pieces = word.replaceAll('"', "").split(/%(\w+)%/);
    const parts = pieces.map((piece, index): Expression =>
      index % 2 === 0 ? constant(piece) : { kind: "variable", name: `env:${piece}` },
    );
    return { value: { kind: "text", parts } };
  });
}

function parseArgument(scanner: Scanner): ArgumentNode {
  const splatted = scanner.take(SPLAT);
  if (splatted !== undefined) return { value: { kind: "variable", name: splatted }, isSplat: true };
  const parameter = scanner.take(PARAMETER);
  if (parameter !== undefined && (!scanner.eat(":") || scanner.skipSpace().sees(END_OF_COMMAND))) return { parameter };
  const start = scanner.offset;
  const value = parseList(scanner, parseWord);
  return { parameter, value, isOneWord: value.kind === "list" && !/,\s/.test(scanner.since(start)) };
}

/** One argument. A variable is a value if it stands alone or has a member, and part of a word otherwise. */
export function parseWord(scanner: Scanner): Expression {
  if (scanner.sees(/[("'{]|\$\(|@[({]|@["'][ \t\r]*\n/y)) return parseOperand(scanner);
  const start = scanner.offset;
  const isValue = parseVariable(scanner) !== undefined && scanner.sees(/[\s;|&(){},[]|\.[a-z_$"']|::|`\r?\n|$/iy);
  scanner.offset = start;
  if (isValue) return parseOperand(scanner);
  const word = parseBareWord(scanner);
  const written = scanner.since(start);
  return /^(?:0|-?[1-9]\d{0,8})$/.test(written) ? constant(Number(written)) : word;
}
