import { once } from "../../../collections.ts";
import type { Call } from "../../call.ts";
import type { Trace } from "../../trace.ts";
import { type Entry, isTestFile } from "../entry.ts";
import { evaluateSource } from "../engine/evaluate.ts";
import { lowerRuby } from "./lower.ts";
import type { Run } from "../engine/run.ts";
import { Study } from "../engine/study.ts";
import { SELF } from "../engine/syntax.ts";
import { bag, cell, NIL } from "../engine/values.ts";
import { rubyWith } from "./library.ts";
import { loadPath, requireFeature } from "./requires.ts";

const ruby = once(() => rubyWith());

/** Makes the object that top-level methods belong to. */
export function startRuby(run: Run): void {
  run.globals.names.set(SELF, cell(bag({}, { lineage: ["Object"] })));
}

/** `folders` and `features` are those of `-I` and `-r`. */
export function traceRuby(call: Call, entry: Entry, folders: readonly string[], features: readonly string[]): Trace {
  const { source, file } = entry;
  const usesFramework = /\b(Minitest|MiniTest|Test::Unit|TestCase|test_helper|minitest\/)/.test(source.text);
  if (isTestFile(file ?? "") && usesFramework)
    return call.check({ tool: source.text.includes("Test::Unit") ? "test-unit" : "minitest", kind: "test" });
  return new Study(call, ruby(), entry).trace((run) => {
    startRuby(run);
    loadPath(run).unshift(...folders.flatMap((list) => list.split(":")).map((folder) => call.resolve(folder)));
    run.drain(() => {
      for (const feature of features)
        requireFeature(run, feature, feature.startsWith(".") ? [call.cwd] : loadPath(run), call.at);
      return evaluateSource(run, lowerRuby, source, run.globals, file);
    });
    return NIL;
  });
}
