import type { Call } from "../../call.ts";
import type { Trace } from "../../trace.ts";
import { OUTPUT_FILE } from "../../writes.ts";
import { type Entry, traceInline } from "../entry.ts";
import { apply } from "../engine/calls.ts";
import { evaluateSource } from "../engine/evaluate.ts";
import { lowerJavaScript } from "./lower.ts";
import { external } from "../engine/members.ts";
import { awaitValue, noteCaught } from "../engine/promises.ts";
import type { Run } from "../engine/run.ts";
import { Scope } from "../engine/scope.ts";
import { Study } from "../engine/study.ts";
import { argument, cell, isNil, literal, NIL, type Value } from "../engine/values.ts";
import { writeText } from "../library/files.ts";
import { moduleScope } from "./imports.ts";
import { exitCodeOf, javaScript, lastResorts } from "./library.ts";

/** Runs the script and its event loop. `finish` gets the script's value. */
function trace(
  call: Call,
  entry: Entry,
  globals: Readonly<Record<string, string>>,
  finish: (run: Run, value: Value) => Value,
): Trace {
  return new Study(call, javaScript(), entry).trace((run) => {
    const { source, file } = entry;
    for (const [name, path] of Object.entries(globals)) run.globals.names.set(name, cell(external(run, path, call.at)));
    const { scope } = moduleScope(run, file ?? run.file, true);
    const { jumps } = run.intercept(
      (jump) => jump.how === "throw" && lastResorts(run).length > 0,
      () => run.drain(() => finish(run, evaluateSource(run, lowerJavaScript, source, new Scope(scope), file))),
    );
    if (jumps.length > 0) {
      const normal = run.leave(NIL);
      const error = run.meet(jumps, jumps.map(({ state }) => state.guard).join(""));
      for (const listener of lastResorts(run)) {
        noteCaught(run, listener.at, "this listener");
        apply(run, argument(listener, 1), [error], listener);
      }
      run.meet([...normal, ...run.leave(NIL)], "");
    }
    return run.read(exitCodeOf(run));
  });
}

/** With `prints`, the value of the last expression is the output, as under `node -p`. */
export const traceJavaScript = (call: Call, entry: Entry, prints = false): Trace =>
  trace(call, entry, {}, (run, value) => {
    if (prints) run.print(run.text(run.derive(value)));
    return NIL;
  });

const ACTION_GLOBALS = { core: "@actions/core", exec: "@actions/exec", io: "@actions/io", glob: "@actions/glob" };

/** actions/github-script runs its text as the body of an async function, whose result is an output. */
export const readGithubScript = (call: Call): Trace =>
  traceInline(call, call.stdin, [], (caller, entry) =>
    trace(caller, entry, ACTION_GLOBALS, (run, value) => {
      const result = awaitValue(run, value, call.at);
      return isNil(result)
        ? NIL
        : writeText(run, literal(OUTPUT_FILE), `result=${run.text(run.derive(result))}\n`, call.at);
    }),
  );
