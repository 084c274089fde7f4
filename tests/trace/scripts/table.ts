import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { requirePrograms } from "../../support/programs.ts";
import { runForReal } from "../../support/real-run.ts";
import { fates, traceStep } from "../../support/trace.ts";

/** A version manager's `python3` puts its own folder, and so any real pytest, before the stand-ins on PATH. */
let python;
const withoutShim = (program) =>
  program === "python3"
    ? (python ??= execFileSync(program, ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).trim())
    : program;

/**
 * Each row is a name, a script that launches `pytest`, what becomes of its failure, and perhaps arguments. The tracer
 * must say so, and the real program must do so.
 */
export function describeLaunches(title, { command, file, prelude = "", others = {}, rows }) {
  describe(`launches in ${title}`, () => {
    for (const [name, script, expected, args = []] of rows) {
      const files = { ...others, [file]: `${prelude}\n${script}\n` };
      const argv = [...command, ...args];
      test(`${name}: traced`, () => {
        const found = fates(traceStep(argv.map((word) => `'${word}'`).join(" "), files));
        expect(found.filter((fate) => !/^(ruff|mypy) /.test(fate))).toEqual(
          expected === "not run" ? [] : [`pytest ${expected}`],
        );
      });
      test(`${name}: run`, (context) => {
        requirePrograms(context, command[0]);
        const { outcome, log } = runForReal([withoutShim(command[0]), ...argv.slice(1)], files);
        expect([outcome, log]).toEqual([expected === "not run" ? "never_runs" : expected.split(" ")[0], log]);
      });
    }
  });
}

/** Each check as `assertion/model gates`: its kind, its basis and its outcome. */
export const natures = (trace) => trace.checks.map(({ kind, basis, fate }) => `${kind}/${basis} ${fate.outcome}`);
