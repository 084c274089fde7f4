import type { Scanner } from "../../windows/scanner.ts";
import { parseGroup } from "./statements.ts";
import { constant, type Expression } from "./tree.ts";

const NAME = /\$((?:\w+:(?=[\w\uFDD0-\uFDD8]))?[\w\u00C0-\u1FFF\uFDD0-\uFDD8]+|[?$^])/y;
const BRACED_NAME = /\$\{([^}\n]+)\}/y;
const ESCAPES = new Map([
  ["n", "\n"],
  ["r", "\r"],
  ["t", "\t"],
]);

export function parseVariable(scanner: Scanner): Expression | undefined {
  const name = scanner.take(NAME) ?? scanner.take(BRACED_NAME);
  return name === undefined ? undefined : { kind: "variable", name };
}

/** The piece of expandable text that starts with a backtick or a dollar sign, if one does. */
function parseSpecial(scanner: Scanner): Expression | undefined {
  const escaped = scanner.take(/`([^])/y);
  if (escaped !== undefined) return constant(ESCAPES.get(escaped) ?? escaped);
  if (scanner.eat("$(")) return parseGroup(scanner, false);
  return parseVariable(scanner) ?? (scanner.eat("$") ? constant("$") : undefined);
}

function joined(parts: readonly Expression[]): Expression {
  const fixed = parts.flatMap((part) => (part.kind === "constant" ? [part.value] : []));
  return fixed.length === parts.length ? constant(fixed.join("")) : { kind: "text", parts };
}

function parseExpandable(scanner: Scanner, plain: RegExp, end: RegExp): Expression {
  const parts: Expression[] = [];
  while (scanner.take(end) === undefined) {
    const text = scanner.take(plain);
    parts.push(text === undefined ? (parseSpecial(scanner) ?? scanner.fail("the end of the string")) : constant(text));
  }
  return joined(parts);
}

/** A quoted string or here-string, if one starts here. */
export function parseString(scanner: Scanner): Expression | undefined {
  if (scanner.eat('"')) return parseExpandable(scanner, /[^"`$]+|"(")/y, /"(?!")/y);
  if (scanner.eat("'")) {
    const text = scanner.take(/([^']*(?:''[^']*)*)'/y) ?? scanner.fail("the end of the string");
    return constant(text.replaceAll("''", "'"));
  }
  if (scanner.take(/@"[ \t\r]*\n/y)) return parseExpandable(scanner, /[^\n`$]+|\n/y, /(?:\n|(?<=\n))"@/y);
  if (!scanner.take(/@'[ \t\r]*\n/y)) return undefined;
  return constant(scanner.take(/([^]*?)(?:\n|(?<=\n))'@/y) ?? scanner.fail("the end of the here-string"));
}

/** A command's name or argument that does not start with a quote. */
export function parseBareWord(scanner: Scanner): Expression {
  const parts: Expression[] = [];
  while (!scanner.sees(/`\r?\n/y)) {
    const text = scanner.take(/[^\s;|&(){},'"`$]+/y);
    const part = text === undefined ? (parseString(scanner) ?? parseSpecial(scanner)) : constant(text);
    if (!part) break;
    parts.push(part);
  }
  return parts.length > 0 ? joined(parts) : scanner.fail("a word");
}
