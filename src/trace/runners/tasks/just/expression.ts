import { UnreadableFile } from "../../../../repo/errors.ts";
import { type Location, sliceSource, type Source } from "../../../../repo/source.ts";

export type Expression =
  | { readonly kind: "text"; readonly value: string }
  | { readonly kind: "name"; readonly name: string }
  | { readonly kind: "backtick"; readonly script: Source }
  | { readonly kind: "list"; readonly items: readonly Expression[] }
  /** Operators and `if` are calls by those names. `written` identifies a condition that cannot be decided. */
  | {
      readonly kind: "call";
      readonly name: string;
      readonly args: readonly Expression[];
      readonly written: string;
      readonly at: Location;
    };

export const NAME = /[A-Za-z_][\w-]*/y;
const STRING = /[xf]?(?:'''[^]*?'''|"""(?:\\[^]|[^\\])*?"""|'[^']*'|"(?:\\[^]|[^"\\])*")/y;
const BACKTICK = /```[^]*?```|`[^`]*`/y;
const ESCAPES = new Map(Object.entries({ n: "\n", t: "\t", r: "\r", "\n": "" }));

/** From the loosest binding to the tightest. */
const OPERATORS = [/\|\|/y, /&&/y, /==|!=|=~|!~/y, /\+\+|[+/]/y];

/** A position in a justfile, and the grammar of its expressions. */
export class Cursor {
  /** Inside brackets a line break is only white space. */
  private nesting = 0;

  constructor(
    readonly source: Source,
    public offset = 0,
  ) {}

  get at(): Location {
    return this.source.locate(this.offset);
  }

  /** Takes the next token if a sticky pattern matches it. */
  take(pattern: RegExp): string | undefined {
    const blank = this.nesting > 0 ? /(?:\s|\\\n|#.*)*/y : /(?:[ \t]|\\\n)*/y;
    blank.lastIndex = this.offset;
    pattern.lastIndex = this.offset + (blank.exec(this.source.text)?.[0].length ?? 0);
    const token = pattern.exec(this.source.text)?.[0];
    if (token !== undefined) this.offset = pattern.lastIndex;
    return token;
  }

  expect(pattern: RegExp): string {
    const token = this.take(pattern);
    if (token === undefined)
      throw new UnreadableFile(this.at.path, "this is not just's syntax as far as it is known", this.at.line);
    return token;
  }

  /** Reads items, with or without commas between them, up to a closing bracket. */
  until<T>(close: RegExp, item: () => T): T[] {
    const items: T[] = [];
    this.nesting++;
    while (this.take(close) === undefined) {
      items.push(item());
      this.take(/,/y);
    }
    this.nesting--;
    return items;
  }

  expression(level = 0): Expression {
    const operator = OPERATORS[level];
    if (!operator) return this.value();
    const start = this.offset;
    const left = this.expression(level + 1);
    const name = this.take(operator);
    return name === undefined ? left : this.call(name, [left, this.expression(level)], start);
  }

  value(): Expression {
    const start = this.offset;
    const quoted = this.take(STRING);
    if (quoted !== undefined) return this.string(quoted, start);
    const command = this.take(BACKTICK);
    if (command !== undefined) {
      const fence = command.startsWith("```") ? 3 : 1;
      return {
        kind: "backtick",
        script: sliceSource(this.source, this.offset - command.length + fence, this.offset - fence),
      };
    }
    if (this.take(/\(/y)) return { kind: "list", items: this.until(/\)/y, () => this.expression()) };
    if (this.take(/\[/y)) return { kind: "list", items: this.until(/\]/y, () => this.expression()) };
    if (this.take(/\//y)) return this.call("/", [{ kind: "text", value: "" }, this.expression()], start);
    const name = this.expect(NAME);
    if (name === "if") return this.conditional(start);
    const isCall = this.source.text[this.offset] === "(" && this.take(/\(/y) !== undefined;
    return isCall
      ? this.call(
          name,
          this.until(/\)/y, () => this.expression()),
          start,
        )
      : { kind: "name", name };
  }

  private call(name: string, args: readonly Expression[], start: number): Expression {
    return { kind: "call", name, args, written: this.source.text.slice(start, this.offset).trim(), at: this.at };
  }

  private conditional(start: number): Expression {
    const block = (): Expression => {
      this.expect(/\s*\{/y);
      return { kind: "list", items: this.until(/\}/y, () => this.expression()) };
    };
    const args = [this.expression(), block()];
    if (this.take(/\s*else\b/y)) args.push(this.take(/if\b/y) ? this.conditional(this.offset) : block());
    return this.call("if", args, start);
  }

  private string(token: string, start: number): Expression {
    const quoted = token.replace(/^[xf]/, "");
    const isIndented = /^('''|""")/.test(quoted);
    const raw = isIndented
      ? quoted
          .slice(3, -3)
          .replace(/^\n/, "")
          .replace(/^[ \t]+/gm, "")
      : quoted.slice(1, -1);
    const value = quoted.startsWith('"')
      ? raw.replace(/\\([^])/g, (_, letter: string) => ESCAPES.get(letter) ?? letter)
      : raw;
    const text = { kind: "text", value } as const;
    // `x'…'` expands variables and `f'…'` interpolates, which the functions of those names do.
    return quoted === token ? text : this.call(`${token.charAt(0)}''`, [text], start);
  }
}
