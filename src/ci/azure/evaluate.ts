import { bounded, knownParts, not, type Truth, Unknown } from "../../trace/value.ts";
import { every, some } from "../common/logic.ts";
import { type Expression, parseExpression } from "./syntax.ts";
import { fromTruth, index, isOpen, itemsOf, same, toText, toTruth, type Value } from "./values.ts";

type Builtin = (args: readonly Value[]) => Value;

/** What an expression can name. */
export interface Names {
  value(name: string): Value | undefined;
  /** `succeeded()` and its kin, which only conditions have. */
  status?(name: string, args: readonly string[]): Truth;
}

/** A function of strings, whose result is unknown if any of them is. */
const ofTexts =
  (apply: (...texts: string[]) => Value, arity: number): Builtin =>
  (args) =>
    args.length !== arity || args.map(toText).some(isOpen) ? Unknown.input : apply(...args.map(toText));

const ordering = (holds: (left: number, right: number) => boolean): Builtin =>
  ofTexts(
    (left, right) => (Number.isNaN(Number(left) + Number(right)) ? Unknown.input : holds(Number(left), Number(right))),
    2,
  );

/** A search for one text in another, which can succeed on the known part of a partly unknown one. */
const search =
  (finds: (parts: readonly string[], wanted: string) => boolean | undefined): Builtin =>
  ([text = null, wanted = null]) => {
    if (isOpen(wanted)) return Unknown.input;
    const parts = knownParts(toText(text).toLowerCase());
    const needle = toText(wanted).toLowerCase();
    return finds(parts, needle) ?? (parts.length > 1 ? Unknown.input : false);
  };

const isAmong = ([left = null, ...others]: readonly Value[]): Truth => some(others.map((other) => same(left, other)));

function coalesce(args: readonly Value[]): Value {
  const first = args.find((value) => value !== null && value !== "") ?? null;
  return isOpen(first) ? Unknown.input : first;
}

const BUILTINS = new Map<string, Builtin>([
  ["and", (args) => fromTruth(every(args.map(toTruth)))],
  ["or", (args) => fromTruth(some(args.map(toTruth)))],
  ["not", ([value = null]) => fromTruth(not(toTruth(value)))],
  ["xor", (args) => (args.some(isOpen) ? Unknown.input : args.filter(toTruth).length === 1)],
  ["eq", (args) => fromTruth(isAmong(args))],
  ["ne", (args) => fromTruth(not(isAmong(args)))],
  ["in", (args) => fromTruth(isAmong(args))],
  ["notin", (args) => fromTruth(not(isAmong(args)))],
  ["gt", ordering((left, right) => left > right)],
  ["ge", ordering((left, right) => left >= right)],
  ["lt", ordering((left, right) => left < right)],
  ["le", ordering((left, right) => left <= right)],
  ["contains", search((parts, wanted) => parts.some((part) => part.includes(wanted)) || undefined)],
  [
    "startswith",
    search(([first = ""], wanted) =>
      wanted.startsWith(first) && wanted !== first ? undefined : first.startsWith(wanted),
    ),
  ],
  ["endswith", search((parts, wanted) => parts.at(-1)?.endsWith(wanted) || undefined)],
  [
    "containsvalue",
    ([list = null, wanted = null]) =>
      isOpen(list) ? Unknown.input : fromTruth(isAmong([wanted, ...(itemsOf(list) ?? [])])),
  ],
  ["coalesce", coalesce],
  ["iif", ([test = null, yes = null, no = null]) => (isOpen(test) ? Unknown.input : toTruth(test) ? yes : no)],
  [
    "format",
    ([pattern = null, ...args]) =>
      toText(pattern).replace(
        /\{(\d+)\}|([{}])\2/g,
        (_, at?: string, brace?: string) => brace ?? bounded(toText(args[Number(at)] ?? null)),
      ),
  ],
  ["join", ([separator = null, list = null]) => itemsOf(list)?.map(toText).join(toText(separator)) ?? toText(list)],
  ["length", ([value = null]) => itemsOf(value)?.length ?? (isOpen(value) ? Unknown.input : toText(value).length)],
  ["lower", ([value = null]) => toText(value).toLowerCase()],
  ["upper", ([value = null]) => toText(value).toUpperCase()],
  ["trim", ([value = null]) => toText(value).trim()],
  ["replace", ofTexts((text, from, to) => bounded(text).split(from).join(bounded(to)), 3)],
  ["split", ofTexts((text, separator) => text.split(separator), 2)],
]);

function valueOf(expression: Expression, names: Names): Value {
  switch (expression.kind) {
    case "literal":
      return expression.value;
    case "name": {
      const value = names.value(expression.name);
      return value === undefined ? Unknown.input : value;
    }
    case "index":
      return index(valueOf(expression.target, names), valueOf(expression.key, names));
    case "call": {
      const args = expression.args.map((arg) => valueOf(arg, names));
      const builtin = BUILTINS.get(expression.name);
      const value = builtin ? builtin(args) : fromTruth(names.status?.(expression.name, args.map(toText)));
      return typeof value === "string" ? bounded(value) : value;
    }
  }
}

/** The value of an expression; unknown if it does not parse. */
export function evaluate(text: string, names: Names): Value {
  const expression = parseExpression(text);
  return expression ? valueOf(expression, names) : Unknown.input;
}
