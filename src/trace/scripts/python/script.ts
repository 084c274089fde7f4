import { lost } from "../../fate.ts";
import { allOf, via } from "../../trace.ts";
import { isTestFile, type ScriptTracer } from "../entry.ts";
import { evaluateSource } from "../engine/evaluate.ts";
import { lowerPython } from "./lower.ts";
import { once } from "../engine/language.ts";
import { Study } from "../engine/study.ts";
import { NIL } from "../engine/values.ts";
import { moduleScope } from "./imports.ts";
import { pythonWith } from "./library.ts";

const python = once(() => pythonWith());

export const tracePython: ScriptTracer = (call, entry) => {
  const { source, file } = entry;
  const trace = new Study(call, python(), entry).trace((run) => {
    evaluateSource(run, lowerPython, source, moduleScope("__main__", file), file);
    return NIL;
  });
  const test = isTestFile(file ?? "") ? /^\s*def test/m.exec(source.text) : null;
  const startsNothing = !/^(?!def |class |import |from |@)[a-z_][\w.]*\(|__main__/m.test(
    source.text.replace(/^sys\.path.*/gm, ""),
  );
  if (!test || !startsNothing || trace.checks.some(({ basis }) => basis !== "run")) return trace;
  const at = source.locate(test.index + test[0].length - 1);
  const detail = "the file only defines its tests, and `python` calls none of them";
  const fate = lost({ cause: "no-input", at, detail, remedy: "Run the file with `pytest` or `python -m unittest`." });
  return allOf([trace, via(call.check({ tool: "python", kind: "test", fate }), at, "def test")]);
};
