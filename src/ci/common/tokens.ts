import { MAX_NESTING } from "../../repo/limits.ts";

class NotAnExpression extends Error {}

/** A cursor over the tokens of a condition, for a recursive-descent parser. */
export class Tokens {
  private position = 0;
  private depth = 0;

  private constructor(private readonly tokens: readonly string[]) {}

  /** Parses the whole of `text`, which the global pattern `token` splits up. Undefined if it does not parse. */
  static parse<T>(text: string, token: RegExp, rule: (tokens: Tokens) => T): T | undefined {
    const tokens = new Tokens(text.match(token) ?? []);
    try {
      const result = rule(tokens);
      return tokens.peek() === undefined ? result : undefined;
    } catch (error) {
      if (error instanceof NotAnExpression) return undefined;
      throw error;
    }
  }

  peek(): string | undefined {
    return this.tokens[this.position];
  }

  next(): string {
    return this.tokens[this.position++] ?? this.reject();
  }

  /** Takes the next token if it is one of these. */
  accept(...wanted: readonly string[]): string | undefined {
    return wanted.includes(this.peek() ?? "") ? this.next() : undefined;
  }

  expect(wanted: string): void {
    if (!this.accept(wanted)) this.reject();
  }

  /** One or more items with a separator between them. */
  separated<T>(separator: string, item: () => T): [T, ...T[]] {
    const items: [T, ...T[]] = [item()];
    while (this.accept(separator)) items.push(item());
    return items;
  }

  nested<T>(rule: () => T): T {
    if (++this.depth > MAX_NESTING) this.reject();
    const result = rule();
    this.depth--;
    return result;
  }

  reject(): never {
    throw new NotAnExpression();
  }
}
