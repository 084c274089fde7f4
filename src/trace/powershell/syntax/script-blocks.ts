import type { Source } from "../../../repo/source.ts";
import { parseExpression, parseTypeName } from "./expressions.ts";
import { Scanner, type SyntaxProblem } from "../../windows/scanner.ts";
import { parseBody, parseStatements } from "./statements.ts";
import { parseVariable } from "./strings.ts";
import type { Parameter, ScriptBlock, Statement } from "./tree.ts";

const SPACE = /(?:[^\S\n]+|`\r?\n|<#[^]*?#>|#.*)*/y;

export function parseScript(source: Source): ScriptBlock | SyntaxProblem {
  const scanner = new Scanner(source, SPACE);
  return scanner.attempt(() => {
    const block = parseBlockContent(scanner);
    return scanner.next === "" ? block : scanner.fail("a statement");
  });
}

export function parseBracedBlock(scanner: Scanner): ScriptBlock {
  scanner.expect("{");
  const block = scanner.nested(() => parseBlockContent(scanner));
  scanner.expect("}");
  return block;
}

function parseBlockContent(scanner: Scanner): ScriptBlock {
  while (scanner.skipSeparators().sees(/using\s+(?:namespace|assembly|module)\s/iy)) scanner.take(/.*/y);
  while (scanner.skipLines().sees(/\[[\w.]+\s*\(/y)) parseTypeName(scanner);
  const parameters = scanner.take(/param\s*\(/iy) ? parseParameters(scanner) : [];
  const named: Statement[] = [];
  for (;;) {
    const { at } = scanner.skipSeparators();
    const name = scanner.take(/(begin|process|end|clean|dynamicparam)\s*(?=\{)/iy)?.toLowerCase();
    if (name === undefined) return { parameters, body: [...named, ...parseStatements(scanner)] };
    const body = parseBody(scanner);
    if (name === "process") named.push({ kind: "process", body, at });
    else if (name !== "dynamicparam") named.push(...body);
  }
}

/** From after the opening parenthesis. */
export function parseParameters(scanner: Scanner): Parameter[] {
  const parameters: Parameter[] = [];
  while (!scanner.skipLines().eat(")")) {
    if (parameters.length > 0) scanner.expect(",");
    parameters.push(parseParameter(scanner));
  }
  return parameters;
}

function parseParameter(scanner: Scanner): Parameter {
  const aliases: string[] = [];
  let type: string | undefined;
  let settings = "";
  while (scanner.skipLines().next === "[") {
    const { name, args } = parseTypeName(scanner);
    if (name === "alias") aliases.push(...(args.match(/[\w-]+/g) ?? []));
    else if (name === "parameter") settings += args;
    else if (args === "") type = name;
  }
  const variable = parseVariable(scanner);
  if (variable?.kind !== "variable") return scanner.fail("a parameter");
  return {
    names: [variable.name, ...aliases].map((name) => name.toLowerCase()),
    type,
    fallback: scanner.takeAhead(/=/y) ? parseExpression(scanner.skipLines(), false) : undefined,
    takesRest: /ValueFromRemainingArguments(?!\s*=\s*\$false)/i.test(settings),
    takesInput: /ValueFromPipeline\b(?!\s*=\s*\$false)/i.test(settings),
  };
}
