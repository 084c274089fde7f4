import { joinSources, type Location, sliceSource, type Source, sourceAt } from "../../../../repo/source.ts";
import { quoteForShell } from "../../../arguments.ts";
import type { Call } from "../../../call.ts";
import { bounded, derivedFrom, equals, isKnown, Unknown } from "../../../value.ts";
import type { Choose } from "../alternatives.ts";

/** `false` is empty text, as a missing variable is. */
export type Value = string | readonly string[];

export type Variables = ReadonlyMap<string, Value>;

export const asText = (value: Value | undefined): string =>
  typeof value === "object" ? value.join(" ") : (value ?? "");

const ACTION = /(?:(?<!\s)\s*\{\{-\s|\{\{)(.*?)(?:\s-\}\}\s*|\}\})/gs;
const TOKEN = /"(?:\\.|[^"\\])*"|`[^`]*`|[()|]|[^\s()|]+/gs;

const TEXT_FUNCTIONS = new Map<string, (...args: string[]) => Value>(
  Object.entries({
    trim: (text = "") => text.trim(),
    lower: (text = "") => text.toLowerCase(),
    upper: (text = "") => text.toUpperCase(),
    quote: (text = "") => `"${text}"`,
    squote: (text = "") => `'${text}'`,
    shellQuote: (text = "") => quoteForShell(text),
    q: (text = "") => quoteForShell(text),
    toSlash: (path = "") => path,
    fromSlash: (path = "") => path,
    toString: (text = "") => text,
    catLines: (text = "") => text.replaceAll("\n", " "),
    splitLines: (text = "") => text.split("\n"),
    splitList: (separator = "", text = "") => text.split(separator),
    replace: (from = "", to = "", text = "") => text.split(from).join(to),
    print: (...parts: string[]) => parts.join(""),
    printf: (format = "", ...parts: string[]) => format.replace(/%[sv]/g, () => parts.shift() ?? ""),
    joinPath: (...parts: string[]) => parts.join("/"),
    list: (...items: string[]) => items,
  }),
);

/** As much of Go's template language as Taskfiles commonly use. The rest yields unknown text. */
export class Template {
  private at: Location;

  constructor(
    private readonly call: Call,
    private readonly variables: Variables,
    private readonly choose: Choose,
  ) {
    this.at = call.at;
  }

  text(source: Source | undefined): string {
    return source ? bounded(this.render(source).text) : "";
  }

  render(source: Source): Source {
    if (!source.text.includes("{{")) return source;
    const parts: Source[] = [];
    /** For each open block: whether its text is kept, and whether an earlier branch's was. */
    const blocks: { isLive: boolean; isSettled: boolean }[] = [];
    const isLive = (): boolean => blocks.every((block) => block.isLive);
    let done = 0;
    for (const match of source.text.matchAll(ACTION)) {
      if (isLive()) parts.push(sliceSource(source, done, match.index));
      done = match.index + match[0].length;
      this.at = source.locate(match.index + match[0].indexOf("{"));
      const [, keyword, action = ""] =
        /^(else if\b|if\b|else$|end$|range\b|with\b|\/\*)?(.*)$/s.exec(match[1]?.trim() ?? "") ?? [];
      if (keyword === "end") blocks.pop();
      else if (keyword === "range" || keyword === "with") {
        if (isLive()) parts.push(sourceAt(Unknown.input, this.at));
        blocks.push({ isLive: false, isSettled: true });
      } else if (keyword === undefined) {
        if (isLive() && !/^\$\w+\s*:?=/.test(action)) parts.push(sourceAt(asText(this.evaluate(action)), this.at));
      } else if (keyword !== "/*") {
        const wasSettled = keyword !== "if" && blocks.pop()?.isSettled === true;
        const isTaken = !wasSettled && isLive() && (keyword === "else" || this.isTrue(this.evaluate(action), action));
        blocks.push({ isLive: isTaken, isSettled: wasSettled || isTaken });
      }
    }
    return joinSources([...parts, sliceSource(source, done)]);
  }

  evaluate(action: string): Value {
    return this.pipeline(action.match(TOKEN) ?? [], action);
  }

  private isTrue(value: Value | undefined, written: string): boolean {
    return !(equals(asText(value), "") ?? this.choose(`${written}\0${asText(value)}`, this.at));
  }

  /** Consumes tokens up to a closing parenthesis. Each stage's value is the next one's last argument. */
  private pipeline(tokens: string[], written: string): Value {
    let piped: Value[] = [];
    for (;;) {
      const name = /^[a-zA-Z]\w*$/.test(tokens[0] ?? "") ? tokens.shift() : undefined;
      const args: Value[] = [];
      let token = tokens.shift();
      for (; token !== undefined && token !== "|" && token !== ")"; token = tokens.shift()) {
        args.push(token === "(" ? this.pipeline(tokens, written) : this.operand(token, written));
      }
      const value = name === undefined ? (args[0] ?? "") : this.apply(name, [...args, ...piped], written);
      if (token !== "|") return value;
      piped = [value];
    }
  }

  private operand(token: string, written: string): Value {
    if (/^["`]/.test(token)) return token.slice(1, -1).replaceAll("\\n", "\n").replaceAll('\\"', '"');
    if (/^-?\d/.test(token)) return token;
    if (!/^\$?\./.test(token)) return this.apply(token, [], written);
    const name = token.replace(/^\$?\./, "");
    return (
      this.variables.get(name) ?? this.call.env.get(name) ?? (name === "" || name.includes(".") ? Unknown.input : "")
    );
  }

  private apply(name: string, values: readonly Value[], written: string): Value {
    const { os } = this.call.tracer;
    const args = values.map(asText);
    const [first = "", ...others] = args;
    const isTrue = (value: Value | undefined): boolean => this.isTrue(value, written);
    const flag = (truth: boolean): string => (truth ? "true" : "");
    switch (name) {
      case "true":
      case "false":
        return flag(name === "true");
      case "OS":
        return os === "macos" ? "darwin" : (os ?? Unknown.input);
      case "exeExt":
        return os === "windows" ? ".exe" : "";
      case "env":
        return this.call.env.get(first) ?? "";
      case "default":
        return isTrue(values[1]) ? (values[1] ?? "") : (values[0] ?? "");
      case "or":
      case "coalesce":
        return values.find(isTrue) ?? "";
      case "and":
        return values.every(isTrue) ? (values.at(-1) ?? "") : "";
      case "not":
      case "empty":
        return flag(!isTrue(first));
      case "ternary":
        return values[isTrue(values[2]) ? 0 : 1] ?? "";
      case "eq":
      case "ne":
        return flag(
          others.some((other) => equals(first, other) ?? this.choose(`${written}\0${other}`, this.at)) ===
            (name === "eq"),
        );
      case "index":
        return (
          (typeof values[0] === "object" && isKnown(args.join("")) ? values[0][Number(args[1])] : undefined) ??
          derivedFrom(...args)
        );
      case "join":
        return typeof values[1] === "object" ? values[1].join(first) : (others[0] ?? "");
      default:
        return TEXT_FUNCTIONS.get(name)?.(...args) ?? derivedFrom(...args);
    }
  }
}
