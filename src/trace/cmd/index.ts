import { type Source, sourceAt } from "../../repo/source.ts";
import type { Call, Reader } from "../call.ts";
import type { Ending } from "../experiment.ts";
import type { Trace } from "../trace.ts";
import { isFailure } from "../windows/answers.ts";
import { startProcess } from "../windows/process.ts";
import { Run } from "../windows/run.ts";
import { compile, runBatch } from "./interpreter.ts";
import type { Frame, State } from "./state.ts";
import { parseBatch } from "./syntax.ts";

/** cmd never stops at a failure, and exits with the error level that it is left with. */
function host(call: Call, script: Source, file: Frame["file"], delaysExpansion: boolean): Trace {
  const run = new Run(call, "cmd");
  const state: State = {
    ...startProcess(call),
    errorLevel: 0,
    succeeded: true,
    args: [],
    delaysExpansion,
    saved: [],
    output: "",
  };
  const batch = compile(run, state, parseBatch(script));
  const ends = runBatch({ run, batch, file, atLineStart: state, loopVariables: new Map() }, state);
  const endings = ends.flatMap((end) => {
    const { errorLevel } = end;
    const at = end.flow?.at ?? call.at;
    const settled =
      typeof errorLevel === "number"
        ? [end]
        : run.branch(end, isFailure(errorLevel), at, (side, fails) =>
            (fails ? run.raise(side, at) : [side]).map((world) => ({ ...world, errorLevel: Number(fails) })),
          );
    return settled.map((world): Ending => ({
      world,
      status: Number(world.errorLevel),
      at,
      stdout: world.output,
      writes: world.writes,
    }));
  });
  return run.experiment.conclude(endings);
}

export const traceCmd = (call: Call, script: Source): Trace => host(call, script, "cmd", false);

/** https://learn.microsoft.com/windows-server/administration/windows-commands/cmd */
export const readCmd: Reader = (call) => {
  // Git Bash needs `//c`, as it would take `/c` for a drive.
  const index = call.args.findIndex((arg) => /^\/\/?[ck]$/i.test(arg));
  const delays = call.args.slice(0, index).some((arg) => /^\/v(?::on)?$/i.test(arg));
  if (index < 0) {
    return call.stdin
      ? host(call, call.stdin, undefined, delays)
      : call.unknown("dynamic-command", "its commands come from standard input");
  }
  const words = call.args.slice(index + 1);
  const line =
    words.length === 1 ? words.join("") : words.map((word) => (/\s/.test(word) ? `"${word}"` : word)).join(" ");
  return host(call, sourceAt(line, call.at), undefined, delays);
};
