import { posix } from "node:path";
import { type Source, sourceAt } from "../../../../repo/source.ts";
import { parentPath } from "../../../../repo/tree.ts";
import type { Call } from "../../../call.ts";
import { tameRegExp } from "../../../pattern.ts";
import { bounded, derivedFrom, equals, isKnown, type Truth, Unknown } from "../../../value.ts";
import { expandVariables, variable } from "../../common/words.ts";
import type { Choose } from "../alternatives.ts";
import type { Expression } from "./expression.ts";
import type { Module } from "./modules.ts";
import { interpolate } from "./syntax.ts";

/** just gives up, as on `error()`. */
export class JustStops extends Error {}

export type Locals = ReadonlyMap<string, string>;

export interface Surroundings {
  /** In the module's working folder. */
  readonly call: Call;
  readonly module: Module;
  readonly rootPath: string;
  readonly invokedIn: string;
  readonly overrides: Locals;
  readonly choose: Choose;
  capture(script: Source, args?: readonly string[]): string;
}

const STYLES =
  /^(NORMAL|BOLD|ITALIC|UNDERLINE|INVERT|HIDE|STRIKETHROUGH|CLEAR|(BG_)?(BLACK|RED|GREEN|YELLOW|BLUE|MAGENTA|CYAN|WHITE))$/;
const eachWord = (text: string, change: (word: string) => string): string => text.replace(/\S+/g, change);

const TEXT_FUNCTIONS = new Map<string, (...args: string[]) => string>(
  Object.entries({
    "+": (left = "", right = "") => left + right,
    "++": (left = "", right = "") => `${left} ${right}`,
    "/": (left = "", right = "") => `${left}/${right}`,
    join: (...parts: string[]) => parts.join("/"),
    quote: (text = "") => `'${text.replaceAll("'", "'\\''")}'`,
    trim: (text = "") => text.trim(),
    trim_end: (text = "") => text.trimEnd(),
    trim_start: (text = "") => text.trimStart(),
    lowercase: (text = "") => text.toLowerCase(),
    uppercase: (text = "") => text.toUpperCase(),
    replace: (text = "", from = "", to = "") => text.split(from).join(to),
    append: (suffix = "", text = "") => eachWord(text, (word) => word + suffix),
    prepend: (prefix = "", text = "") => eachWord(text, (word) => prefix + word),
    clean: (path = "") => posix.normalize(path),
    file_name: (path = "") => posix.basename(path),
    parent_directory: (path = "") => posix.dirname(path),
    require: (program = "") => program,
    just_executable: () => "just",
  }),
);

/** The values of one module's expressions. */
export class Evaluator {
  private readonly values = new Map<string, string>();

  constructor(private readonly around: Surroundings) {}

  variable(name: string): string {
    const { module, overrides } = this.around;
    const known = overrides.get(name) ?? this.values.get(name);
    if (known !== undefined) return known;
    const defined = module.variables.get(name);
    if (!defined) return name === "true" || name === "false" ? name : STYLES.test(name) ? "" : Unknown.input;
    // What a variable that refers to itself reads.
    this.values.set(name, Unknown.input);
    const value = bounded(this.value(defined.value, new Map()));
    this.values.set(name, value);
    return value;
  }

  /** A list's items, or the one value of anything else. */
  list(expression: Expression, locals: Locals): string[] {
    return (expression.kind === "list" ? expression.items : [expression]).map((item) => this.value(item, locals));
  }

  value(expression: Expression, locals: Locals): string {
    switch (expression.kind) {
      case "text":
        return expression.value;
      case "name":
        return locals.get(expression.name) ?? this.variable(expression.name);
      case "backtick":
        return this.around.capture(expression.script);
      case "list":
        return this.list(expression, locals).join(" ");
      case "call":
        return (
          this.branch(expression, locals) ??
          this.apply(
            expression.name,
            expression.args.map((arg) => this.value(arg, locals)),
            locals,
          )
        );
    }
  }

  /** The operators that need a yes or a no. */
  private branch({ name, args, written, at }: Expression & { kind: "call" }, locals: Locals): string | undefined {
    const arg = (index: number): string => (args[index] ? this.value(args[index], locals) : "");
    const decide = (truth: Truth): boolean => truth ?? this.around.choose(written, at);
    if (name === "if") return arg(arg(0) === "" ? 2 : 1);
    if (name === "assert") return arg(0) === "" ? this.apply("error", [], locals) : "";
    if (!/^(\|\||&&|[=!][=~])$/.test(name)) return undefined;
    const left = arg(0);
    if (name === "||") return decide(equals(left, "")) ? arg(1) : left;
    if (name === "&&") return decide(equals(left, "")) ? "" : arg(1);
    const right = arg(1);
    const truth = name.endsWith("=")
      ? equals(left, right)
      : isKnown(left)
        ? tameRegExp(right, left)?.test(left)
        : undefined;
    return decide(truth) === name.startsWith("=") ? "true" : "";
  }

  private apply(written: string, args: readonly string[], locals: Locals): string {
    const { call, module, rootPath, invokedIn } = this.around;
    const name = written.replace(/_native$/, "").replace(/_dir$/, "_directory");
    const [first = "", second] = args;
    switch (name) {
      case "error":
        throw new JustStops(first);
      case "env":
      case "env_var":
      case "env_var_or_default":
        return call.env.get(first) ?? second ?? Unknown.input;
      case "os":
        return call.tracer.os ?? Unknown.input;
      case "os_family":
        return call.tracer.os === undefined ? Unknown.input : call.tracer.os === "windows" ? "windows" : "unix";
      case "justfile":
        return rootPath;
      case "justfile_directory":
        return parentPath(rootPath);
      case "source_directory":
      case "module_directory":
        return parentPath(module.path);
      case "invocation_directory":
        return invokedIn;
      case "absolute_path":
      case "canonicalize":
        return call.resolve(first);
      case "path_exists":
        return call.kind(first) ? "true" : Unknown.input;
      case "shell":
        return this.around.capture(sourceAt(first, call.at), args);
      case "x''":
        return expandVariables(first, (key) => variable(call, key));
      case "f''":
        return interpolate(sourceAt(first, call.at), (inner) => this.value(inner, locals)).text;
      default:
        return TEXT_FUNCTIONS.get(name)?.(...args) ?? derivedFrom(...args);
    }
  }
}
