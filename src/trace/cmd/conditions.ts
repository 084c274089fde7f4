import { equals, isKnown, Unknown } from "../value.ts";
import { type Answer, answer, isFailure, negate } from "../windows/answers.ts";
import { expand, readsErrorLevel, unquote } from "./expansion.ts";
import type { Frame, State } from "./state.ts";
import type { If } from "./syntax.ts";

const ORDERS: Readonly<Record<string, (left: number, right: number) => boolean>> = {
  lss: (left, right) => left < right,
  leq: (left, right) => left <= right,
  gtr: (left, right) => left > right,
  geq: (left, right) => left >= right,
};

function compare(test: string, left: string, right: string): Answer {
  const order = ORDERS[test];
  if (order) {
    const [a, b] = [Number(unquote(left)), Number(unquote(right))];
    return answer(Number.isNaN(a + b) ? undefined : order(a, b), left, right);
  }
  const found = answer(equals(left, right), left, right);
  const isAboutEmptiness = typeof found !== "boolean" && [left, right].some((side) => unquote(side) === "");
  const same = isAboutEmptiness ? { ...found, guardWhen: false } : found;
  return test === "neq" ? negate(same) : same;
}

/** https://learn.microsoft.com/windows-server/administration/windows-commands/if */
function evaluate(frame: Frame, state: State, node: If): Answer {
  const { run } = frame;
  const { errorLevel } = state;
  const [left, right] = [expand(frame, state, node.left), expand(frame, state, node.right)];
  switch (node.test) {
    case "errorlevel":
      return typeof errorLevel === "number" && isKnown(right)
        ? errorLevel >= Number(right)
        : right === "0" || isFailure(errorLevel);
    case "exist":
      return run.exists(state, unquote(right), "-e", node.at);
    case "defined":
      return compare("neq", run.variable(state, right) ?? "", "");
    case "cmdextversion":
      return { origins: Unknown.input };
    default:
      if (typeof errorLevel !== "number" && readsErrorLevel(frame, state, node.left) && unquote(right) === "0") {
        return /^(?:neq|gtr)$/.test(node.test) ? errorLevel : negate(errorLevel);
      }
      return node.ignoresCase
        ? compare(node.test, left.toLowerCase(), right.toLowerCase())
        : compare(node.test, left, right);
  }
}

export const decide = (frame: Frame, state: State, node: If): Answer =>
  node.isNegated ? negate(evaluate(frame, state, node)) : evaluate(frame, state, node);
