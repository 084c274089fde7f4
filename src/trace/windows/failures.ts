import { type Location, sameLocation } from "../../repo/source.ts";
import { letGo, type Result } from "../experiment.ts";
import type { Cause } from "../fate.ts";
import { display } from "../value.ts";
import type { Process } from "./process.ts";

const MAX_LABEL = 60;

export function describeCommand(argv: readonly string[]): string {
  const whole = display(argv.join(" ")).replace(/\s+/g, " ");
  return whole.length > MAX_LABEL ? `${whole.slice(0, MAX_LABEL)}…` : whole;
}

/** How a shell's findings speak of it. */
export interface Wording {
  readonly shell: string;
  /** What to write after a command so that its failure ends the script. */
  readonly guard: string;
}

/**
 * Gives up the exit code that the shell holds. `how` ends a sentence that starts with the failed command, and is
 * used unless the script has already looked at the code and chosen to go on.
 */
export function dropFailure<P extends Process>(state: P, wording: Wording, cause: Cause, how: string): P {
  const { failure } = state;
  if (!failure) return state;
  const { command, at, isTested } = failure;
  const remedy = `Put \`${wording.guard}\` straight after \`${command}\`.`;
  const loss = isTested
    ? ({ cause: "condition", at, detail: `the exit code of \`${command}\` is read, but nothing fails on it` } as const)
    : { cause, at, detail: `${wording.shell} goes on after \`${command}\` fails, ${how}`, remedy };
  return letGo({ ...state, failure: undefined }, loss);
}

/** The state once a program has ended, and its exit code has replaced the one before. */
export function afterProgram<P extends Process>(result: Result<P>, wording: Wording, command: string, at: Location): P {
  const { world, faulted, status } = result;
  if (faulted && status !== 0) return { ...world, failure: { command, at, isTested: false } };
  const isRepeat = world.failure && sameLocation(world.failure.at, at) && world.failure.command === command;
  return isRepeat
    ? dropFailure(world, wording, "loop", "and the loop's next round replaces its exit code")
    : dropFailure(world, wording, "sequence", `and \`${command}\` then replaces its exit code`);
}

/** Names the operator as the place of loss, where `before` held a failure that its right side has replaced. */
export function blame<P extends Process>(before: P, after: P, operator: "|" | "||", at: Location): P {
  if (!before.failure || after.failure) return after;
  const { command } = before.failure;
  if (operator === "||")
    return letGo(after, { cause: "or-fallback", at, detail: `\`||\` absorbs the failure of \`${command}\`` });
  return letGo(after, {
    cause: "pipe",
    at,
    detail: `\`${command}\` is piped into another program, whose exit code replaces its own`,
    remedy: `Save the output of \`${command}\` and test its exit code before passing the output on.`,
  });
}

export const forceSuccess = <P extends Process>(state: P, statement: string, at: Location): P =>
  state.failure
    ? letGo(
        { ...state, failure: undefined },
        { cause: "forced-exit", at, detail: `\`${statement}\` discards the failure of \`${state.failure.command}\`` },
      )
    : state;
