import type { Location } from "../../../repo/source.ts";

export type Expression =
  | { readonly kind: "constant"; readonly value: string | number }
  /** A string or bare word with variables or commands in it. */
  | { readonly kind: "text"; readonly parts: readonly Expression[] }
  /** The name is as written, with its scope or drive: `script:failed`, `env:PATH`. */
  | { readonly kind: "variable"; readonly name: string }
  | { readonly kind: "list"; readonly items: readonly Expression[] }
  | { readonly kind: "table"; readonly entries: readonly (readonly [key: Expression, value: Statement])[] }
  | { readonly kind: "block"; readonly block: ScriptBlock }
  /** `( )` and `$( )`, or `@( )`, which always gives a list. */
  | { readonly kind: "group"; readonly body: readonly Statement[]; readonly isList: boolean }
  /** Type names are in lower case, without `System.`. */
  | { readonly kind: "type"; readonly name: string }
  | { readonly kind: "cast"; readonly type: string; readonly operand: Expression }
  | { readonly kind: "unary"; readonly operator: string; readonly operand: Expression }
  | { readonly kind: "increment"; readonly target: Expression; readonly by: number; readonly isPrefix: boolean }
  | Binary
  | {
      readonly kind: "ternary";
      readonly condition: Expression;
      readonly yes: Expression;
      readonly no: Expression;
      readonly at: Location;
    }
  /** A property, or an index in brackets. */
  | { readonly kind: "member"; readonly target: Expression; readonly name: Expression }
  | MethodCall;

export interface Binary {
  readonly kind: "binary";
  /** In lower case. */
  readonly operator: string;
  readonly left: Expression;
  readonly right: Expression;
  readonly at: Location;
}

export interface MethodCall {
  readonly kind: "method";
  readonly target: Expression;
  readonly name: Expression;
  readonly args: readonly Expression[];
  readonly at: Location;
}

export interface ArgumentNode {
  /** The name in `-Name` or `-Name:value`. */
  readonly parameter?: string;
  readonly value?: Expression;
  readonly isSplat?: boolean;
  /** A list written as `a,b`, which a program receives as one argument. */
  readonly isOneWord?: boolean;
}

/** Where the output stream is sent. Redirections of other streams are not kept. */
export interface Redirection {
  readonly target: Expression;
  readonly appends: boolean;
}

export interface Command {
  readonly kind: "command";
  readonly name: Expression;
  /** Started with `.`, so that it runs in the caller's scope. */
  readonly isDotted: boolean;
  /** Whether the text straight after it looks at how it ended. */
  readonly isStatusRead: boolean;
  readonly args: readonly ArgumentNode[];
  readonly redirection?: Redirection;
  readonly at: Location;
}

export type Stage =
  | Command
  | { readonly kind: "value"; readonly value: Expression; readonly redirection?: Redirection; readonly at: Location };

export interface Parameter {
  /** In lower case: its name, then its aliases. */
  readonly names: readonly string[];
  readonly type?: string;
  readonly fallback?: Expression;
  readonly takesRest?: boolean;
  readonly takesInput?: boolean;
}

export interface ScriptBlock {
  readonly parameters: readonly Parameter[];
  readonly body: readonly Statement[];
}

export interface Clause {
  readonly condition: Statement;
  readonly body: readonly Statement[];
}

interface Statements {
  pipeline: { stages: readonly Stage[]; inBackground: boolean };
  chain: { left: Statement; operator: "&&" | "||"; right: Statement };
  /** The operator is what stands before the `=`. */
  assignment: { target: Expression; operator: string; value: Statement };
  if: Clause & { otherwise: readonly Statement[] };
  switch: {
    subject: Statement;
    operator: string;
    cases: readonly { pattern: Expression; body: readonly Statement[] }[];
    otherwise: readonly Statement[];
    label?: string;
  };
  foreach: { variable: string; items: Statement; body: readonly Statement[]; label?: string };
  /** `for`, `while` and `do`. It goes round while the condition's truth is `goesOnIf`. */
  loop: {
    start: readonly Statement[];
    condition?: Statement;
    goesOnIf: boolean;
    testsFirst: boolean;
    step: readonly Statement[];
    body: readonly Statement[];
    label?: string;
  };
  try: {
    body: readonly Statement[];
    catches: readonly { types: readonly string[]; body: readonly Statement[]; at: Location }[];
    cleanup: readonly Statement[];
  };
  trap: { body: readonly Statement[] };
  function: { name: string; block: ScriptBlock };
  /** A `process` block, which runs once for each piped item. */
  process: { body: readonly Statement[] };
  leave: { keyword: "exit" | "return" | "throw"; value?: Statement };
  jump: { keyword: "break" | "continue"; label?: string };
  /** A `class` or `enum`, whose text is not read. */
  declaration: { hasMethods: boolean };
}

export type StatementOf<Kind extends keyof Statements> = Readonly<Statements[Kind]> & {
  readonly kind: Kind;
  readonly at: Location;
};

export type Statement = { [Kind in keyof Statements]: StatementOf<Kind> }[keyof Statements];

export const constant = (value: string | number): Expression => ({ kind: "constant", value });
