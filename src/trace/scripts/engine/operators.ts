import { posix } from "node:path";
import { equals, isKnown, not, type Truth, Unknown } from "../../value.ts";
import type { Run } from "./run.ts";
import {
  isSomething,
  list,
  literal,
  numberOf,
  optionsOf,
  repeatsOf,
  something,
  stringOf,
  type Value,
} from "./values.ts";

function areEqual(run: Run, left: Value, right: Value): Truth {
  if (left.type === "literal" && right.type === "literal") {
    const [a, b] = [stringOf(left), stringOf(right)];
    if (a !== undefined && b !== undefined) return equals(a, b);
    return (
      left.value === right.value ||
      (a === undefined && b === undefined && left.value !== null && numberOf(left) === numberOf(right))
    );
  }
  if (left.type === "opaque" || right.type === "opaque") {
    const other = left.type === "opaque" ? right : left;
    const open = left.type === "opaque" ? left : right;
    if (isSomething(open) && other.type === "literal" && !other.value) return false;
    // A counter stands for more values than the few that were seen, so only a certain "no" to text is kept.
    const isNever =
      stringOf(other) !== undefined &&
      optionsOf(open).every((option) => option.type === "literal" && areEqual(run, option, other) === false);
    return isNever ? false : undefined;
  }
  if (left.type === "list" && right.type === "list") {
    const [a, b] = [run.items(left), run.items(right)];
    if (a.length === 0 || b.length === 0) return not(run.hasItems([...a, ...b]));
    const areSame =
      a.length === b.length &&
      a.every((item, index) => item.type === "literal" && areEqual(run, item, b[index] ?? left));
    return areSame || undefined;
  }
  if (left.type !== "bag" || right.type !== "bag" || left === right) return left === right;
  // Variants of an enumeration are told apart by name.
  return left.lineage[0] === right.lineage[0]
    ? (left.fields.size === 0 && left.lineage.length > 0) || undefined
    : false;
}

export function contains(run: Run, container: Value, item: Value): Truth {
  const [whole, part] = [stringOf(container), stringOf(item)];
  if (whole !== undefined)
    return part !== undefined && isKnown(part) && (whole.includes(part) || isKnown(whole))
      ? whole.includes(part)
      : undefined;
  if (container.type === "bag" && part !== undefined && container.missing) {
    return not(areEqual(run, run.field(container, part) ?? container.missing(part), literal(null)));
  }
  const items =
    container.type === "bag" && !container.missing ? run.entries(container, (key) => key) : run.items(container);
  const answers = items.map((held) => {
    const repeats = repeatsOf(held);
    return repeats ? (areEqual(run, repeats, item) === false ? false : undefined) : areEqual(run, held, item);
  });
  return answers.includes(true) || (answers.includes(undefined) || run.mayBeStored(item) ? undefined : false);
}

const ARITHMETIC: Readonly<Record<string, (a: number, b: number) => number | boolean>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "//": (a, b) => Math.floor(a / b),
  "|": (a, b) => a | b,
  "&": (a, b) => a & b,
  ">>": (a, b) => a >> b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

export const joinPaths = (parts: readonly string[]): string => {
  const rooted = parts.findLastIndex((part) => part.startsWith("/"));
  const joined = parts.slice(Math.max(0, rooted)).filter(Boolean).join("/");
  return isKnown(joined) ? posix.normalize(joined).replace(/(.)\/$/, "$1") : joined;
};

/** Fills each match of `slot` with the next value, as `%` and `format` do. */
export function fillSlots(
  run: Run,
  template: string,
  slot: RegExp,
  values: readonly Value[],
  named?: (name: string) => Value | undefined,
): Value {
  let next = 0;
  const fill = (_: string, name: unknown): string => {
    const value = typeof name === "string" && name !== "" ? (values[Number(name)] ?? named?.(name)) : values[next++];
    return run.text(value ?? run.derive(...values));
  };
  return literal(template.replace(slot, fill));
}

function combine(run: Run, operator: string, left: Value, right: Value): Value | undefined {
  const isList = (value: Value): boolean => optionsOf(value).every(({ type }) => type === "list");
  const hasText = stringOf(left) !== undefined || stringOf(right) !== undefined;
  if (operator === "+" && (isList(left) || isList(right)) && !hasText)
    return list([...run.items(left), ...run.items(right)]);
  if (operator === "+" && hasText) return literal(run.text(left) + run.text(right));
  if (operator === "/" && hasText) return literal(joinPaths([run.text(left), run.text(right)]));
  if (operator === "%" && stringOf(left) !== undefined) {
    return fillSlots(
      run,
      run.text(left),
      /%(?:\((\w+)\))?[-\d.]*[a-z]/g,
      right.type === "list" ? run.items(right) : [right],
    );
  }
  // Counts and statuses are never negative.
  if ((operator === "+" || operator === "|") && (isSomething(left) || isSomething(right)))
    return something(run.originOf([left, right]));
  if (
    left.type === "opaque" &&
    isSomething(left) &&
    numberOf(right) === (operator === ">=" || operator === "<" ? 1 : 0) &&
    /^[<>]=?$/.test(operator)
  ) {
    return run.verdict(operator.startsWith(">"), left);
  }
  return undefined;
}

export function operate(run: Run, operator: string, left: Value, right: Value): Value {
  if (operator === "==") return run.verdict(areEqual(run, left, right), left, right);
  if (operator === "!=") return run.verdict(not(areEqual(run, left, right)), left, right);
  if (operator === "in") return run.verdict(contains(run, right, left), left, right);
  const [a, b] = [numberOf(left), numberOf(right)];
  const compute = ARITHMETIC[operator];
  if (a === undefined || b === undefined || !compute)
    return combine(run, operator, left, right) ?? run.derive(left, right);
  const areFlags =
    [left, right].every((value) => value.type === "literal" && typeof value.value === "boolean") &&
    /[&|]/.test(operator);
  const result = compute(a, b);
  return literal(
    areFlags ? Boolean(result) : result,
    run.originOf([left, right]).includes(Unknown.report) ? Unknown.report : undefined,
  );
}
