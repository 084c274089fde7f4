import { type Location, sourceAt } from "../../repo/source.ts";
import type { Result } from "../experiment.ts";
import { afterProgram, describeCommand } from "../windows/failures.ts";
import { type ExitCode, negate } from "../windows/answers.ts";
import { expecting } from "../windows/launching.ts";
import type { Run } from "../windows/run.ts";
import { reportError } from "./errors.ts";
import { type Invocation, wordsOf } from "./parameters.ts";
import { define, emit, EXIT_CODE, lookUp, type State, WORDING } from "./state.ts";
import { linesOf, truthOf, type Value } from "./values.ts";

/** Printed text as the pipeline carries it: an item for each line. */
export const splitLines = (text: string): Value => (text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/));

/** `code` is what `$LASTEXITCODE` becomes unless a check fails here. */
export const takeExitCode = (result: Result<State>, code: ExitCode, command: string, at: Location): State =>
  define(afterProgram(result, WORDING, command, at), EXIT_CODE, result.faulted ? result.status : code);

/** Runs what PowerShell calls a native command. Its failure stops nothing unless a preference says so. */
export function runProgram(
  run: Run,
  state: State,
  { name, args, input, at, isStatusRead = false }: Invocation,
): State[] {
  const argv = [name, ...wordsOf(args)];
  const { trace, code } = expecting(run.trace(state, argv, at, input && sourceAt(linesOf(input), at)), isStatusRead);
  return run.launch(state, trace, at).flatMap((result) => {
    const ended = takeExitCode(result, code, describeCommand(argv), at);
    const failed = truthOf(lookUp(ended, EXIT_CODE) ?? 0);
    const next = { ...emit(ended, splitLines(result.stdout)), succeeded: negate(failed) };
    if (truthOf(lookUp(next, "psnativecommanduseerroractionpreference") ?? false) !== true) return [next];
    return run.branch(next, failed, at, (side, holds) => (holds ? reportError(run, side, undefined, at) : [side]));
  });
}
