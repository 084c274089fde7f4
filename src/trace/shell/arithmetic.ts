import type { ArithmeticExpression } from "unbash";
import { derivedFrom, isKnown, Unknown } from "../value.ts";
import { type Expansion, expandParts } from "./expand.ts";
import { assign } from "./state.ts";
import { readVariable, scalar } from "./variables.ts";

const OPERATORS = new Map<string, (a: number, b: number) => number | boolean>([
  ["+", (a, b) => a + b],
  ["-", (a, b) => a - b],
  ["*", (a, b) => a * b],
  ["/", (a, b) => Math.trunc(a / b)],
  ["%", (a, b) => a % b],
  ["**", (a, b) => a ** b],
  ["|", (a, b) => a | b],
  ["&", (a, b) => a & b],
  ["^", (a, b) => a ^ b],
  ["<<", (a, b) => a << b],
  [">>", (a, b) => a >> b],
  ["<", (a, b) => a < b],
  ["<=", (a, b) => a <= b],
  [">", (a, b) => a > b],
  [">=", (a, b) => a >= b],
  ["==", (a, b) => a === b],
  ["!=", (a, b) => a !== b],
  ["&&", (a, b) => a !== 0 && b !== 0],
  ["||", (a, b) => a !== 0 || b !== 0],
  [",", (_, b) => b],
]);

const isPositive = (text: string): boolean => text.includes(Unknown.something) || Number(text) > 0;

/** Applies an arithmetic operator. A count that is known to be above zero can be added to and compared with zero. */
export function calculate(left: string, operator: string, right: string): string {
  const apply = OPERATORS.get(operator);
  if (isKnown(left + right)) {
    const result = Number(apply?.(Number(left), Number(right)));
    return Number.isFinite(result) ? String(result) : Unknown.input;
  }
  if (["+", "|"].includes(operator) && (isPositive(left) || isPositive(right)))
    return derivedFrom(left, right) + Unknown.something;
  if (apply && left.includes(Unknown.something) && isKnown(right) && /^([<>]=?|[=!]=)$/.test(operator)) {
    const [least, most] = [apply(1, Number(right)), apply(Infinity, Number(right))];
    if (least === most && Number(right) <= 1) return String(Number(least));
  }
  return derivedFrom(left, right);
}

function numberIn(text: string, expansion: Expansion): string {
  const trimmed = text.trim();
  const value = /^[A-Za-z_]\w*$/.test(trimmed)
    ? scalar(readVariable(trimmed, expansion.state, expansion.context)).trim()
    : trimmed;
  if (value === "") return "0";
  return /^-?\d+$/.test(value) || !isKnown(value) ? value : Unknown.input;
}

export function evaluateArithmetic(node: ArithmeticExpression | undefined, expansion: Expansion): string {
  const valueOf = (operand: ArithmeticExpression): string => evaluateArithmetic(operand, expansion);
  const store = (target: ArithmeticExpression, value: string): string => {
    if (target.type === "ArithmeticWord") expansion.state = assign(expansion.state, target.value, value);
    return value;
  };
  switch (node?.type) {
    case undefined:
      return "0";
    case "ArithmeticWord": {
      const simple = /^\$(\w+|[?#])$/.exec(node.value)?.[1];
      if (simple) return numberIn(scalar(readVariable(simple, expansion.state, expansion.context)), expansion);
      return numberIn(node.parts ? expandParts(node.parts, expansion) : node.value, expansion);
    }
    case "ArithmeticCommandExpansion":
      return numberIn(expansion.state.substituted?.get(node) ?? Unknown.input, expansion);
    case "ArithmeticGroup":
      return valueOf(node.expression);
    case "ArithmeticTernary": {
      const test = calculate(valueOf(node.test), "!=", "0");
      return isKnown(test) ? valueOf(test === "0" ? node.alternate : node.consequent) : test;
    }
    case "ArithmeticUnary": {
      const value = valueOf(node.operand);
      if (node.operator === "!") return calculate(value, "==", "0");
      if (node.operator.length === 1) return calculate("0", node.operator, value);
      const changed = store(node.operand, calculate(value, node.operator.charAt(0), "1"));
      return node.prefix ? changed : value;
    }
    case "ArithmeticBinary":
      if (node.operator === "=") return store(node.left, valueOf(node.right));
      if (OPERATORS.has(node.operator)) return calculate(valueOf(node.left), node.operator, valueOf(node.right));
      return store(node.left, calculate(valueOf(node.left), node.operator.slice(0, -1), valueOf(node.right)));
  }
}
