export interface ArgumentSyntax {
  /** The flags that take a value, in the next argument or attached. */
  readonly valued?: readonly string[];
  /** Everything from the first operand on is an operand, as for a program that starts another. */
  readonly stopAtOperand?: boolean;
  /** `-abc` is one flag, as in Go and Java programs, and not three. */
  readonly longSingleDash?: boolean;
}

/** A command line, split the way that getopt and its kin do. */
export class Arguments {
  readonly flags: (readonly [name: string, value: string | undefined])[] = [];
  readonly operands: string[] = [];
  /** What follows a bare `--`. */
  readonly rest: string[] = [];

  constructor(args: readonly string[], syntax: ArgumentSyntax = {}) {
    const takesValue = (name: string): boolean => syntax.valued?.includes(name) ?? false;
    for (let index = 0; index < args.length; index++) {
      const arg = args[index] ?? "";
      if (arg === "--") {
        this.rest = args.slice(index + 1);
        break;
      }
      if (!arg.startsWith("-") || arg === "-") {
        if (syntax.stopAtOperand) {
          this.operands = args.slice(index);
          break;
        }
        this.operands.push(arg);
      } else if (arg.startsWith("--") || syntax.longSingleDash || takesValue(arg)) {
        const equals = arg.indexOf("=");
        if (equals > 0) this.flags.push([arg.slice(0, equals), arg.slice(equals + 1)]);
        else this.flags.push([arg, takesValue(arg) ? args[++index] : undefined]);
      } else {
        for (let letter = 1; letter < arg.length; letter++) {
          const name = `-${arg.charAt(letter)}`;
          const attached = arg.slice(letter + 1).replace(/^=/, "");
          this.flags.push([name, takesValue(name) ? attached || args[++index] : undefined]);
          if (takesValue(name)) break;
        }
      }
    }
  }

  has(...names: readonly string[]): boolean {
    return this.flags.some(([name]) => names.includes(name));
  }

  values(...names: readonly string[]): string[] {
    return this.flags.flatMap(([name, value]) => (value !== undefined && names.includes(name) ? [value] : []));
  }

  /** The last value given. */
  value(...names: readonly string[]): string | undefined {
    return this.values(...names).at(-1);
  }

  /** The operands, with those after `--`. */
  get words(): string[] {
    return [...this.operands, ...this.rest];
  }
}

export const quoteForShell = (arg: string): string =>
  /^[\w@%+=:,./\uFDD0-\uFDD8-]+$/.test(arg) ? arg : `'${arg.replaceAll("'", "'\\''")}'`;
