import type { Location } from "../../../repo/source.ts";
import { display, Unknown } from "../../value.ts";
import { halt, IMPORT_LINEAGE, raiseIfFailed } from "../engine/errors.ts";
import type { Process, Run } from "../engine/run.ts";
import { opaque, textList, type Value } from "../engine/values.ts";

/** Loads the repository's own package, which is a smoke run of it. */
export function loadProduct(run: Run, name: string, at: Location): Value {
  run.product.isLoaded = true;
  if (!run.product.isQuiet) {
    const spec = { tool: run.language.tool, kind: "smoke", basis: "run" } as const;
    raiseIfFailed(
      run,
      run.check(spec, at, `import ${display(name)}`, "the failed import is ignored"),
      at,
      IMPORT_LINEAGE,
    );
  }
  return opaque(Unknown.product);
}

/** Loads a task file. What it imports, calls and guards against while it defines its tasks is no part of any task. */
export function defining(run: Run, load: () => Value): void {
  const { seen } = run.study;
  const { foreign } = seen;
  run.product.isQuiet = true;
  run.intercept((jump) => jump.how === "throw" && jump.state.guard !== "", load);
  if (run.state) run.state.guard = "";
  seen.foreign = foreign;
  run.product.isQuiet = false;
}

/** Hands the script's arguments to an installed program, as a binstub does. */
export function becomeProgram(run: Run, program: string, at: Location): Value {
  const command = [textList([program, ...run.study.entry.args])];
  return halt(run, run.launch({ command, dropped: "", at }).status, at);
}

/** A test framework runs the tests inside the script's own process. */
export const runTests = (
  run: Run,
  tool: string,
  at: Location,
  dropped = "the script does not exit with the tests' result",
): Process => run.check({ tool, kind: "test" }, at, tool, dropped);
