import type { Location } from "../../../repo/source.ts";
import { parseTypeName } from "./expressions.ts";
import { END_OF_COMMAND, parseChain, parseWord } from "./pipelines.ts";
import type { Scanner } from "../../windows/scanner.ts";
import { parseBracedBlock, parseParameters } from "./script-blocks.ts";
import { parseString, parseVariable } from "./strings.ts";
import type { Expression, Statement, StatementOf } from "./tree.ts";

const KEYWORD =
  /(?:if|switch|foreach|for|while|do|try|trap|function|filter|exit|return|throw|break|continue|class|enum)(?=[\s;({})"'$]|$)/iy;

/** Up to a closing bracket or the end of the text. */
export function parseStatements(scanner: Scanner): Statement[] {
  const statements: Statement[] = [];
  while (!scanner.skipSeparators().sees(/[)}]|$/y)) {
    const statement = parseStatement(scanner, false);
    const needsEnd = statement.kind === "pipeline" && !statement.inBackground;
    if (needsEnd && !scanner.skipSpace().sees(END_OF_COMMAND)) scanner.fail("the end of the statement");
    statements.push(statement);
  }
  return statements;
}

export function parseBody(scanner: Scanner): Statement[] {
  scanner.expect("{");
  const body = parseStatements(scanner);
  scanner.expect("}");
  return body;
}

/** From after the opening parenthesis. */
export function parseGroup(scanner: Scanner, isList: boolean): Expression {
  const body = parseStatements(scanner);
  scanner.expect(")");
  return { kind: "group", body, isList };
}

export function parseStatement(scanner: Scanner, wantsValue: boolean): Statement {
  return scanner.nested((): Statement => {
    const { at } = scanner;
    scanner.take(/\[flags(?:\(\))?\]\s*(?=enum\s)/iy);
    const label = scanner.take(/:(\w+)\s+/y)?.toLowerCase();
    const keyword = scanner.take(KEYWORD)?.toLowerCase();
    switch (keyword) {
      case "if":
        return parseIf(scanner, at);
      case "switch":
        return { ...parseSwitch(scanner, at), label };
      case "foreach":
        return { ...parseForeach(scanner, at), label };
      case "for":
      case "while":
      case "do":
        return { ...parseLoop(scanner, keyword, at), label };
      case "try":
        return parseTry(scanner, at);
      case "trap":
        parseTypeNames(scanner);
        return { kind: "trap", body: parseBody(scanner), at };
      case "function":
      case "filter":
        return parseFunction(scanner, keyword === "filter", at);
      case "exit":
      case "return":
      case "throw":
        return { kind: "leave", keyword, value: parseOptional(scanner), at };
      case "break":
      case "continue":
        return {
          kind: "jump",
          keyword,
          label: scanner
            .skipSpace()
            .take(/:?(\w+)/y)
            ?.toLowerCase(),
          at,
        };
      case "class":
      case "enum":
        return { kind: "declaration", hasMethods: skipDeclaration(scanner) > 1, at };
      default:
        return parseChain(scanner, wantsValue);
    }
  });
}

const parseOptional = (scanner: Scanner): Statement | undefined =>
  scanner.skipSpace().sees(/[\n;)}]|$/y) ? undefined : parseChain(scanner, true);

function parseCondition(scanner: Scanner): Statement {
  scanner.expect("(");
  const condition = parseChain(scanner.skipLines(), true);
  scanner.expect(")");
  return condition;
}

function parseIf(scanner: Scanner, at: Location): Statement {
  const condition = parseCondition(scanner);
  const body = parseBody(scanner);
  const next = scanner.takeAhead(/else(?:if)?(?![\w-])/iy)?.toLowerCase();
  if (next !== "elseif") return { kind: "if", condition, body, otherwise: next ? parseBody(scanner) : [], at };
  return { kind: "if", condition, body, otherwise: [scanner.nested(() => parseIf(scanner, scanner.at))], at };
}

function parseSwitch(scanner: Scanner, at: Location): StatementOf<"switch"> {
  const options = scanner.take(/(?:\s*-\w+)*/y) ?? "";
  const comparison = /-r/i.test(options) ? "match" : /-w/i.test(options) ? "like" : "eq";
  const subject = parseCondition(scanner);
  const cases: { pattern: Expression; body: Statement[] }[] = [];
  let otherwise: Statement[] = [];
  scanner.expect("{");
  while (!scanner.skipSeparators().eat("}")) {
    if (scanner.take(/default(?=[\s{])/iy)) otherwise = parseBody(scanner);
    else cases.push({ pattern: parseWord(scanner), body: parseBody(scanner) });
  }
  return { kind: "switch", subject, operator: (/-c/i.test(options) ? "-c" : "-") + comparison, cases, otherwise, at };
}

function parseForeach(scanner: Scanner, at: Location): StatementOf<"foreach"> {
  scanner.expect("(");
  const variable = parseVariable(scanner.skipLines());
  if (variable?.kind !== "variable" || !scanner.takeAhead(/in/iy)) return scanner.fail("`$item in`");
  const items = parseChain(scanner.skipLines(), true);
  scanner.expect(")");
  return { kind: "foreach", variable: variable.name, items, body: parseBody(scanner), at };
}

function parseLoop(scanner: Scanner, keyword: "for" | "while" | "do", at: Location): StatementOf<"loop"> {
  const plain = { kind: "loop", start: [], step: [], goesOnIf: true, testsFirst: true, at } as const;
  if (keyword === "while") return { ...plain, condition: parseCondition(scanner), body: parseBody(scanner) };
  if (keyword === "do") {
    const body = parseBody(scanner);
    const word = scanner.takeAhead(/while|until/iy) ?? scanner.fail("`while` or `until`");
    const goesOnIf = word.toLowerCase() === "while";
    return { ...plain, body, condition: parseCondition(scanner), goesOnIf, testsFirst: false };
  }
  scanner.expect("(");
  const [start, condition, step] = Array.from({ length: 3 }, () => {
    const part = parseOptional(scanner.skipLines());
    scanner.takeAhead(/;/y);
    return part;
  });
  scanner.expect(")");
  return { ...plain, start: start ? [start] : [], condition, step: step ? [step] : [], body: parseBody(scanner) };
}

function parseTypeNames(scanner: Scanner): string[] {
  const names: string[] = [];
  while (scanner.skipLines().next === "[") {
    names.push(parseTypeName(scanner).name);
    scanner.takeAhead(/,/y);
  }
  return names;
}

function parseTry(scanner: Scanner, at: Location): Statement {
  const body = parseBody(scanner);
  const catches = [];
  while (scanner.takeAhead(/catch(?![\w-])/iy)) {
    catches.push({ at: scanner.at, types: parseTypeNames(scanner), body: parseBody(scanner) });
  }
  const cleanup = scanner.takeAhead(/finally(?![\w-])/iy) ? parseBody(scanner) : [];
  return { kind: "try", body, catches, cleanup, at };
}

function parseFunction(scanner: Scanner, isFilter: boolean, at: Location): Statement {
  const name = scanner.skipLines().take(/[^\s(){}]+/y) ?? scanner.fail("a function's name");
  const listed = scanner.takeAhead(/\(/y) ? parseParameters(scanner) : [];
  const { parameters, body } = parseBracedBlock(scanner);
  const block = {
    parameters: [...listed, ...parameters],
    body: isFilter ? [{ kind: "process", body, at } as const] : body,
  };
  return { kind: "function", name, block, at };
}

/** Gives the number of blocks in it, its own included. */
function skipDeclaration(scanner: Scanner): number {
  let blocks = 1;
  scanner.take(/[^{]*/y);
  scanner.expect("{");
  for (let depth = 1; depth > 0;) {
    if (scanner.skipLines().eat("{")) [depth, blocks] = [depth + 1, blocks + 1];
    else if (scanner.eat("}")) depth--;
    else if (!parseString(scanner) && !scanner.take(/[^{}'"#<@]+|[<@]/y)) scanner.fail("`}`");
  }
  return blocks;
}
