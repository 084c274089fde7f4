import { lost } from "../../fate.ts";
import { via } from "../../trace.ts";
import { Unknown } from "../../value.ts";
import { exiting, reportError, throwing } from "../errors.ts";
import { wordsOf } from "../parameters.ts";
import { takeExitCode } from "../programs.ts";
import { property } from "../properties.ts";
import { emit } from "../state.ts";
import { table, truthOf, type Value } from "../values.ts";
import { cmdlet, type Cmdlets } from "./cmdlet.ts";

const pesterResult = (failures: number): Value =>
  table(
    {
      result: failures > 0 ? "Failed" : "Passed",
      failedcount: failures,
      failed: failures > 0 ? [Unknown.report + Unknown.something] : [],
      failedblockscount: 0,
      failedcontainerscount: 0,
    },
    Unknown.report,
  );

/**
 * Pester 5 always leaves the number of failures in `$LASTEXITCODE`. It also throws with `Run.Throw`, and exits with
 * `Run.Exit`, which `-CI` and `-EnableExit` set.
 */
const pester = cmdlet("path|script configuration -ci -enableexit -passthru", (run, state, given, { args, at }) => {
  const settings = property(given.get("configuration"), "run");
  const isSet = (name: string): boolean => truthOf(property(settings, name)) === true;
  const exits = isSet("exit") || given.isOn("ci") === true || given.isOn("enableexit") === true;
  const call = run.callIn(state, ["Invoke-Pester", ...wordsOf(args)], at);
  const trace = via(call.check({ tool: "pester", kind: "test" }), at, call.program);
  return run.launch(state, trace, at).flatMap((result) => {
    const end = takeExitCode(result, 0, call.program, at);
    if (result.faulted && isSet("throw")) return throwing(run, end, at);
    if (result.faulted && exits) return exiting(run, end, result.status, "exit", at);
    return [isSet("passthru") || given.isOn("passthru") === true ? emit(end, pesterResult(result.status)) : end];
  });
});

/** It gives its findings as objects, and sets the process's exit code only with `-EnableExit`. */
const scriptAnalyzer = cmdlet("path -enableexit -recurse -fix -reportsummary", (run, state, given, { args, at }) => {
  const call = run.callIn(state, ["Invoke-ScriptAnalyzer", ...wordsOf(args)], at);
  const exits = given.isOn("enableexit") === true;
  const listsOnly = lost({
    cause: "lists-only",
    at,
    detail: "`Invoke-ScriptAnalyzer` lists its findings and succeeds",
    remedy: "Add `-EnableExit`, or throw when it returns anything.",
  });
  const signal = { stdout: Unknown.report + Unknown.something };
  const trace = call.check({ tool: "PSScriptAnalyzer", kind: "lint", signal, fate: exits ? undefined : listsOnly });
  return run.launch(state, via(trace, at, call.program), at).flatMap(({ world, faulted, stdout }) => {
    if (!faulted) return [world];
    return exits ? exiting(run, world, 1, "halt", at) : [emit(world, stdout)];
  });
});

export const checkCmdlets: Cmdlets = {
  "invoke-pester": pester,
  "invoke-scriptanalyzer": scriptAnalyzer,
  "new-pesterconfiguration": cmdlet("hashtable", (_run, state, given) => [
    emit(state, given.get("hashtable") ?? table({})),
  ]),
  "test-modulemanifest": (run, state, { name, args, at }) => {
    const trace = run
      .callIn(state, [name, ...wordsOf(args)], at)
      .check({ tool: "Test-ModuleManifest", kind: "package" });
    return run
      .launch(state, via(trace, at, name), at)
      .flatMap(({ world, faulted }) =>
        faulted ? reportError(run, world, undefined, at) : [emit(world, Unknown.repository)],
      );
  },
};
