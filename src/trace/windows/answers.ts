import type { Trace } from "../trace.ts";
import type { Question } from "../utilities/test.ts";
import { derivedFrom, type Truth } from "../value.ts";

export { both, negate } from "../utilities/test.ts";

/** A condition that cannot be decided. */
export interface Query extends Question {
  /** The check that it is if the script insists on an answer, where a program gives that answer. */
  readonly asserted?: Trace;
}

export type Answer = boolean | Query;

export const answer = (truth: Truth, ...asked: readonly string[]): Answer =>
  truth ?? { origins: derivedFrom(...asked) };

/** A number, or the question whether it is other than zero. */
export type ExitCode = number | Query;

export const isFailure = (code: ExitCode): Answer => (typeof code === "number" ? code !== 0 : code);
