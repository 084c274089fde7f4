import { MAX_NESTING } from "../../repo/limits.ts";
import type { Location, Source } from "../../repo/source.ts";

export class SyntaxProblem extends Error {
  constructor(
    message: string,
    readonly at: Location,
  ) {
    super(message);
  }
}

/** A place in a script. Tokens depend on where they stand, so the parser asks for each by a pattern. */
export class Scanner {
  offset = 0;
  private depth = 0;

  constructor(
    private readonly source: Source,
    /** What may stand between tokens on a line. */
    private readonly space: RegExp,
  ) {}

  get at(): Location {
    return this.source.locate(Math.max(0, Math.min(this.offset, this.source.text.length - 1)));
  }

  /** The next character; empty at the end. */
  get next(): string {
    return this.source.text.charAt(this.offset);
  }

  /** Every pattern given to a scanner is sticky. */
  sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.offset;
    return pattern.test(this.source.text);
  }

  /** Moves past a match, and gives its first group if the pattern has one. */
  take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.offset;
    const match = pattern.exec(this.source.text);
    if (!match) return undefined;
    this.offset += match[0].length;
    return match[1] ?? match[0];
  }

  /** As `take`, looking past line ends. Without a match, they stay. */
  takeAhead(pattern: RegExp): string | undefined {
    const start = this.offset;
    const taken = this.skipLines().take(pattern);
    if (taken === undefined) this.offset = start;
    return taken;
  }

  eat(text: string): boolean {
    const found = this.source.text.startsWith(text, this.offset);
    if (found) this.offset += text.length;
    return found;
  }

  expect(text: string): void {
    if (!this.skipLines().eat(text)) this.fail(`\`${text}\``);
  }

  since(start: number): string {
    return this.source.text.slice(start, this.offset);
  }

  skipSpace(): this {
    this.take(this.space);
    return this;
  }

  skipLines(): this {
    while (this.skipSpace().next === "\n") this.offset++;
    return this;
  }

  /** Skips line ends and semicolons. */
  skipSeparators(): this {
    while (this.skipLines().next === ";") this.offset++;
    return this;
  }

  nested<T>(parse: () => T): T {
    if (++this.depth > MAX_NESTING) throw new SyntaxProblem(`it is nested over ${MAX_NESTING} deep`, this.at);
    const parsed = parse();
    this.depth--;
    return parsed;
  }

  attempt<T>(parse: () => T): T | SyntaxProblem {
    try {
      return parse();
    } catch (error) {
      if (error instanceof SyntaxProblem) return error;
      throw error;
    }
  }

  fail(expected: string): never {
    throw new SyntaxProblem(`${expected} was expected`, this.at);
  }
}
