import { once } from "../../../collections.ts";
import { lost } from "../../fate.ts";
import { allOf, via } from "../../trace.ts";
import { isTestFile, type ScriptTracer } from "../entry.ts";
import { evaluateSource } from "../engine/evaluate.ts";
import { lowerPython } from "./lower.ts";
import { Study } from "../engine/study.ts";
import { NIL } from "../engine/values.ts";
import { purposeOf } from "../purpose.ts";
import { moduleScope } from "./imports.ts";
import { pythonWith } from "./library.ts";

const python = once(() => pythonWith());

const STARTS_SOMETHING = /^(?!def |class |import |from |@)[a-z_][\w.]*\(|__main__|(?<!def )\bmain\(/m;

export const tracePython: ScriptTracer = (call, entry) => {
  const { source, file } = entry;
  const trace = new Study(call, python(), entry).trace((run) => {
    evaluateSource(run, lowerPython, source, moduleScope("__main__", file), file);
    return NIL;
  });
  const definition = isTestFile(file ?? "") ? /^\s*def test/m : /^def main\(/m;
  const test = purposeOf(file, []) === "check" || isTestFile(file ?? "") ? definition.exec(source.text) : null;
  if (
    !test ||
    STARTS_SOMETHING.test(source.text.replace(/^sys\.path.*/gm, "")) ||
    trace.checks.some(({ basis }) => basis !== "run")
  )
    return trace;
  const at = source.locate(test.index + test[0].length - 1);
  const detail = "the file only defines its functions, and `python` calls none of them";
  const remedy = test[0].includes("main")
    ? "End the file with `sys.exit(main())`."
    : "Run the file with `pytest` or `python -m unittest`.";
  const fate = lost({ cause: "no-input", at, detail, remedy });
  return allOf([trace, via(call.check({ tool: "python", kind: "test", fate }), at, test[0].trim())]);
};
