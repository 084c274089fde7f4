import { not, type Truth, Unknown } from "../../trace/value.ts";
import { every, some } from "./logic.ts";
import { Tokens } from "./tokens.ts";

/** Text, which may hold unknown parts; a boolean; or null for what is not set. */
export type Operand = string | boolean | null;

/** A language of comparisons joined by and, or and not, as GitLab and CircleCI each have. */
export interface InfixLanguage {
  readonly token: RegExp;
  readonly and: string;
  readonly or: string;
  readonly not: string;
  readonly comparisons: ReadonlyMap<string, (left: Operand, right: Operand) => Truth>;
  truthy(value: Operand): Truth;
}

const fromTruth = (truth: Truth): Operand => truth ?? Unknown.input;

/**
 * The value of an expression; unknown text if it does not parse. `operand` gives the value of a literal or variable,
 * and undefined for any other token.
 */
export function evaluateInfix(
  text: string,
  language: InfixLanguage,
  operand: (token: string) => Operand | undefined,
): Operand {
  const truthy = (value: Operand): Truth => language.truthy(value);

  function primary(tokens: Tokens): Operand {
    if (tokens.accept(language.not)) return fromTruth(not(truthy(tokens.nested(() => primary(tokens)))));
    if (!tokens.accept("(")) {
      const value = operand(tokens.next());
      return value === undefined ? tokens.reject() : value;
    }
    const value = tokens.nested(() => disjunction(tokens));
    tokens.expect(")");
    return value;
  }

  function comparison(tokens: Tokens): Operand {
    const left = primary(tokens);
    const compare = language.comparisons.get(tokens.peek() ?? "");
    if (!compare) return left;
    tokens.next();
    return fromTruth(compare(left, primary(tokens)));
  }

  const join = (values: [Operand, ...Operand[]], combine: typeof every): Operand =>
    values.length === 1 ? values[0] : fromTruth(combine(values.map(truthy)));

  function disjunction(tokens: Tokens): Operand {
    const conjunction = (): Operand =>
      join(
        tokens.separated(language.and, () => comparison(tokens)),
        every,
      );
    return join(tokens.separated(language.or, conjunction), some);
  }

  const value = Tokens.parse(text, language.token, disjunction);
  return value === undefined ? Unknown.input : value;
}
