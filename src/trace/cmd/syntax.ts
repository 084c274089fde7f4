import type { Location, Source } from "../../repo/source.ts";
import { Scanner, type SyntaxProblem } from "../windows/scanner.ts";

/** Texts are as written: variables are put in when a line runs. */
export type Node =
  | Command
  | { readonly kind: "block"; readonly body: readonly Node[]; readonly output?: Redirection; readonly at: Location }
  | {
      readonly kind: "joined";
      readonly left: Node;
      readonly operator: string;
      readonly right: Node;
      readonly at: Location;
    }
  | If
  | For;

export interface Redirection {
  readonly target: string;
  readonly appends: boolean;
}

export interface Command {
  readonly kind: "command";
  readonly text: string;
  readonly output?: Redirection;
  /** Whether the text straight after it looks at how it ended. */
  readonly isStatusRead: boolean;
  readonly at: Location;
}

export interface If {
  readonly kind: "if";
  readonly isNegated: boolean;
  readonly ignoresCase: boolean;
  /** In lower case: `errorlevel`, `exist`, `defined`, `==`, `equ`, `lss` and so on. */
  readonly test: string;
  readonly left: string;
  readonly right: string;
  readonly yes: Node;
  readonly no?: Node;
  readonly at: Location;
}

export interface For {
  readonly kind: "for";
  /** The letter of its switch, in lower case; empty for a plain list. */
  readonly mode: string;
  readonly variable: string;
  readonly set: string;
  readonly body: Node;
  readonly at: Location;
}

export interface Batch {
  /** A block in parentheses is one line, however many it spans. */
  readonly lines: readonly Node[];
  /** The index of the line after each label, by lower-case name. */
  readonly labels: ReadonlyMap<string, number>;
}

const BLANK = /[ \t\r@]*/y;
const REMARK = /(?:rem(?![^\s.:/])|:).*/iy;
const OPERAND = /[ \t]*((?:"[^"\n]*"|[^\s="&|<>])+)/y;
const REDIRECTION = /(?:(?<![^\s@])\d)?(?:>>?|<)/y;
const READS_STATUS = /&&|\|\||.{0,200}(?:\n\s{0,200}.{0,200})?errorlevel/iy;

/** Loosest first. */
const OPERATORS = [/&(?!&)/y, /\|\|/y, /&&/y, /\|(?!\|)/y];

export function parseBatch(source: Source): Batch | SyntaxProblem {
  const scanner = new Scanner(source, BLANK);
  const lines: Node[] = [];
  const labels = new Map<string, number>();
  return scanner.attempt(() => {
    while (scanner.skipLines().next !== "") {
      const label = scanner.take(/:([^\s:]+).*/y)?.toLowerCase();
      // cmd ignores a line that starts with a parenthesis which closes nothing.
      if (label === undefined && !scanner.take(/\).*/y)) lines.push(parseJoined(scanner, 0, false));
      else if (label !== undefined && !labels.has(label)) labels.set(label, lines.length);
    }
    return { lines, labels };
  });
}

function parseJoined(scanner: Scanner, level: number, inBlock: boolean): Node {
  const pattern = OPERATORS[level];
  if (!pattern) return scanner.nested(() => parseUnit(scanner, inBlock));
  let left = parseJoined(scanner, level + 1, inBlock);
  for (;;) {
    const operator = scanner.skipSpace().take(pattern);
    if (operator === undefined) return left;
    const { at } = scanner;
    left = { kind: "joined", left, operator, right: parseJoined(scanner, level + 1, inBlock), at };
  }
}

function parseUnit(scanner: Scanner, inBlock: boolean): Node {
  const { at } = scanner.skipSpace();
  if (scanner.take(REMARK)) return { kind: "block", body: [], at };
  if (scanner.take(/if(?=\s)/iy)) return parseIf(scanner, inBlock, at);
  if (scanner.take(/for(?=\s)/iy)) return parseFor(scanner, inBlock, at);
  if (!scanner.eat("(")) return parseCommand(scanner, inBlock, at);
  const body: Node[] = [];
  while (!scanner.skipLines().eat(")")) {
    body.push(scanner.next === "" ? scanner.fail("`)`") : parseJoined(scanner, 0, true));
  }
  let output: Redirection | undefined;
  while (scanner.skipSpace().sees(REDIRECTION)) output = parseRedirection(scanner) ?? output;
  return { kind: "block", body, output, at };
}

/** Gives the redirection if it is one of standard output to a file. */
function parseRedirection(scanner: Scanner): Redirection | undefined {
  const operator = scanner.take(REDIRECTION) ?? "";
  if (scanner.take(/&\d/y)) return undefined;
  const target = scanner.take(/[ \t]*((?:"[^"\n]*"|[^\s"&|<>)])+)/y) ?? scanner.fail("a file's name");
  return /^1?>/.test(operator) ? { target, appends: operator.endsWith(">>") } : undefined;
}

function parseCommand(scanner: Scanner, inBlock: boolean, at: Location): Command {
  let text = "";
  let output: Redirection | undefined;
  while (!scanner.sees(inBlock ? /[\n&|)]|$/y : /[\n&|]|$/y)) {
    if (scanner.sees(REDIRECTION)) output = parseRedirection(scanner) ?? output;
    else if (!scanner.take(/\^\r?\n/y))
      text += scanner.take(/\^([^])/y) ?? scanner.take(/"[^"\n]*"?|%\w+\(x86\)%|[a-z]+|[^]/iy);
  }
  return { kind: "command", text, output, isStatusRead: scanner.sees(READS_STATUS), at };
}

function parseIf(scanner: Scanner, inBlock: boolean, at: Location): If {
  const switches = scanner.take(/(?:[ \t]+(?:\/i|not)(?=[\s"]))*/iy) ?? "";
  const operand = (): string => scanner.take(OPERAND) ?? scanner.fail("a condition");
  const keyword = scanner.take(/[ \t]+(errorlevel|exist|defined|cmdextversion)[ \t=]+/iy);
  const left = keyword === undefined ? operand() : "";
  const test = keyword ?? scanner.take(/[ \t]*(==|equ|neq|lss|leq|gtr|geq)/iy) ?? scanner.fail("a comparison");
  const right = operand();
  const yes = parseJoined(scanner, 0, inBlock);
  const no = scanner.take(/else(?![^\s(])/iy) ? parseJoined(scanner, 0, inBlock) : undefined;
  const [isNegated, ignoresCase] = [/not/i.test(switches), switches.includes("/")];
  return { kind: "if", isNegated, ignoresCase, test: test.toLowerCase(), left, right, yes, no, at };
}

function parseFor(scanner: Scanner, inBlock: boolean, at: Location): For {
  const mode = scanner.take(/[ \t]+\/([dflr])/iy)?.toLowerCase() ?? "";
  const variable = scanner.take(/.{0,400}?%%?(\S)[ \t]+in[ \t]*\(/iy) ?? scanner.fail("`%%name in (`");
  const set = scanner.take(/([^]*?)\)[ \t]*do(?![^\s(@])/iy) ?? scanner.fail("`) do`");
  return { kind: "for", mode, variable, set, body: parseJoined(scanner, 0, inBlock), at };
}
