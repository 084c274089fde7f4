import { equals, isKnown, not, type Truth, Unknown } from "../../trace/value.ts";
import { type Decision, YES } from "../pipeline.ts";

export function every(truths: readonly Truth[]): Truth {
  if (truths.includes(false)) return false;
  return truths.includes(undefined) ? undefined : true;
}

export const some = (truths: readonly Truth[]): Truth => not(every(truths.map(not)));

/** All must hold. The answer is the decision that settles it, so that its place and text are kept. */
export function allHold(...decisions: readonly Decision[]): Decision {
  const holds = every(decisions.map((decision) => decision.holds));
  const settling = decisions.filter((decision) => decision.holds === holds);
  return settling.find((decision) => decision.at) ?? settling[0] ?? YES;
}

const MAX_BACKTRACKING = 10_000_000;

/** An upper estimate of the ways in which a pattern can try to match. */
function backtracking(pattern: string, length: number): number {
  const bare = pattern.replace(/\\.|\(\?[:=!]/g, "");
  const count = (signs: RegExp): number => bare.match(signs)?.length ?? 0;
  return (length + 1) ** count(/[*+{]/g) * 2 ** (count(/[?|]/g) + length * count(/\)[*+{]/g));
}

/** Whether a repository's regular expression matches. One that JavaScript rejects, or could hang on, is undecided. */
export function matchesPattern(text: string, pattern: string, ignoreCase = false): Truth {
  if (!isKnown(text) || !isKnown(pattern) || backtracking(pattern, text.length) > MAX_BACKTRACKING) return undefined;
  try {
    return new RegExp(pattern.replaceAll("\\A", "^").replace(/\\[zZ]/g, "$"), ignoreCase ? "i" : "").test(text);
  } catch {
    return undefined;
  }
}

/**
 * Stands for the branch that a change is pushed to before it is merged. A push to any other branch is a trigger of its
 * own with an unknown name, so no condition is taken never to hold on account of this one.
 */
export const CHANGE_BRANCH = "feature/x";

/** Unknown text that is not empty. */
export const SOME_TEXT = Unknown.input + Unknown.something;

export const isFilled = (text: string): Truth => not(equals(text, ""));
