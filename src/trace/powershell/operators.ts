import { globSource, tameRegExp } from "../pattern.ts";
import { equals, isKnown, type Truth, Unknown } from "../value.ts";
import { type Answer, answer, both, negate } from "../windows/answers.ts";
import {
  isList,
  isOpaque,
  isTable,
  itemsOf,
  MAX_ITEMS,
  numberOf,
  reshaped,
  textOf,
  truthOf,
  unknownFrom,
  type Value,
} from "./values.ts";

/** .NET's `\A`, `\Z`, `\z` and `\p` mean something else in JavaScript. */
const safePattern = (pattern: string, text: string, flags: string): RegExp | undefined =>
  isKnown(text) && !/\\[AZzp]/.test(pattern) ? tameRegExp(pattern, text, flags) : undefined;

const isSomething = (value: Value): boolean => isOpaque(value) && textOf(value).includes(Unknown.something);

/** Whether an unknown value is `zero`: null, false, 0 or empty. Only a test for nothing at all can be a mere guard. */
function isZero(value: Value, zero: Value): Answer {
  const isEmpty = negate(truthOf(value));
  return typeof isEmpty === "boolean" || zero === null || zero === "" ? isEmpty : { ...isEmpty, guardWhen: undefined };
}

function isEqual(left: Value, right: Value, keepsCase: boolean): Truth {
  const [a, b] = [textOf(left), textOf(right)];
  if (isKnown(a + b)) {
    if (left === null || right === null) return left === right;
    if (typeof left === "boolean") return left === truthOf(right);
    if (typeof left === "number") return left === numberOf(right);
  }
  return keepsCase ? equals(a, b) : equals(a.toLowerCase(), b.toLowerCase());
}

function isGreater(left: Value, right: Value): Truth {
  const [a, b] = [numberOf(left), numberOf(right)];
  if (a !== undefined && b !== undefined) return a > b;
  if (isSomething(left) && b !== undefined && b <= 0) return true;
  return isSomething(right) && a !== undefined && a <= 1 ? false : undefined;
}

function compare(test: string, left: Value, right: Value, keepsCase: boolean): Answer {
  const [text, other] = [textOf(left), textOf(right)];
  const decide = (truth: Truth): Answer => answer(truth, text, other);
  const matches = (pattern: string): Answer => decide(safePattern(pattern, text, keepsCase ? "" : "i")?.test(text));
  switch (test) {
    case "eq":
      if (isOpaque(left) && !right) return isZero(left, right);
      return isOpaque(right) && !left ? isZero(right, left) : decide(isEqual(left, right, keepsCase));
    case "gt":
      return decide(isGreater(left, right));
    case "lt":
      return decide(isGreater(right, left));
    case "like":
      return matches(`^${globSource(other.replaceAll("\\", "\\\\"))}$`);
    case "match":
      return matches(other);
    case "in":
      return compare("contains", right, left, keepsCase);
    default: {
      const found = itemsOf(left).map((item) => isEqual(item, right, keepsCase));
      return decide(found.includes(true) || (found.includes(undefined) ? undefined : false));
    }
  }
}

const OPPOSITES = new Map([
  ["ne", "eq"],
  ["le", "gt"],
  ["ge", "lt"],
]);

/** With a list on its left, a comparison gives the items for which it holds. */
function comparison(name: string, left: Value, right: Value, keepsCase: boolean): Value {
  const test = OPPOSITES.get(name) ?? name.replace("not", "");
  const holds = (subject: Value): Answer => {
    const found = compare(test, subject, right, keepsCase);
    return test === name ? found : negate(found);
  };
  if (!isList(left) || test === "contains" || test === "in") return holds(left);
  const answers = left.map(holds);
  if (answers.some((found) => typeof found !== "boolean")) return unknownFrom(left, right);
  return left.filter((_, index) => answers[index]);
}

function add(left: Value, right: Value): Value {
  if (left === null) return right;
  if (isList(left)) return [...left, ...itemsOf(right)];
  if (isTable(left) && isTable(right)) return { ...left, entries: new Map([...left.entries, ...right.entries]) };
  if (typeof left === "string" && !(isOpaque(left) && typeof right === "number")) return left + textOf(right);
  const [a, b] = [numberOf(left), numberOf(right)];
  if (a !== undefined && b !== undefined) return a + b;
  // What a script adds up is counts and exit codes, which are not negative.
  return reshaped(left, right, (a ?? b ?? 0) > 0 ? Unknown.something : "");
}

const ARITHMETIC: Readonly<Record<string, (a: number, b: number) => Value>> = {
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "-bor": (a, b) => a | b,
  "-band": (a, b) => a & b,
  "..": (a, b) =>
    Math.abs(b - a) < MAX_ITEMS
      ? Array.from({ length: Math.abs(b - a) + 1 }, (_, step) => (a < b ? a + step : a - step))
      : Unknown.input,
};

function replace(left: Value, right: Value, flags: string): Value {
  const [pattern = null, replacement = null] = itemsOf(right);
  const matcher = typeof left === "string" ? safePattern(textOf(pattern), left, flags) : undefined;
  return matcher ? textOf(left).replace(matcher, textOf(replacement)) : unknownFrom(left, right);
}

function split(left: Value, right: Value): Value {
  const matcher = typeof right === "string" ? safePattern(right, textOf(left), "i") : undefined;
  return matcher && !matcher.source.includes("(") ? textOf(left).split(matcher) : reshaped(left);
}

export function applyBinary(operator: string, left: Value, right: Value): Value {
  const [, mode, test] = /^-([ci]??)(eq|ne|[gl][te]|(?:not)?(?:like|match|contains|in))$/.exec(operator) ?? [];
  if (test !== undefined) return comparison(test, left, right, mode === "c");
  switch (operator) {
    case "+":
      return add(left, right);
    case "-and":
      return both(truthOf(left), truthOf(right));
    case "-or":
      return negate(both(negate(truthOf(left)), negate(truthOf(right))));
    case "??":
      return left ?? right;
    case "-join":
      return itemsOf(left).map(textOf).join(textOf(right));
    case "-f":
      return textOf(left).replace(/\{(\d+)[^{}]*\}/g, (_, index) =>
        textOf(itemsOf(right)[Number(index)] ?? Unknown.input),
      );
    case "-replace":
    case "-creplace":
      return replace(left, right, operator === "-replace" ? "gi" : "g");
    case "-split":
      return split(left, right);
    default: {
      const [a, b] = [numberOf(left), numberOf(right)];
      return (
        (a === undefined || b === undefined ? undefined : ARITHMETIC[operator]?.(a, b)) ?? unknownFrom(left, right)
      );
    }
  }
}

export function applyUnary(operator: string, operand: Value): Value {
  if (operator === "!" || operator === "-not") return negate(truthOf(operand));
  if (operator === "-join") return applyBinary(operator, operand, "");
  if (operator === "-split") return split(textOf(operand).trim(), "\\s+");
  return applyBinary(operator, 0, operand);
}

export function convert(type: string | undefined, value: Value): Value {
  if (type === "void") return [];
  if (type === undefined || isOpaque(value)) return value;
  if (type === "string") return textOf(value);
  if (/^(?:bool|boolean|switch)$/.test(type)) return truthOf(value);
  if (/^(?:u?int\d*|long|double)$/.test(type)) return numberOf(value) ?? unknownFrom(value);
  if (/\[\]$|array|list/.test(type)) return value === null ? null : itemsOf(value);
  return /^(?:xml|version|regex|datetime|uri)$/.test(type) ? unknownFrom(value) : value;
}
