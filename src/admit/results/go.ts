import * as v from "valibot";
import type { Observation, TestResult } from "./result.ts";
import { failureFromText } from "./text-frames.ts";

/** A line of `go test -json`: https://pkg.go.dev/cmd/test2json */
const Event = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    Action: v.string(),
    Package: v.optional(v.string(), ""),
    Test: v.optional(v.string()),
    Output: v.optional(v.string(), ""),
  }),
);

const STATUSES: Record<string, TestResult["status"]> = { pass: "passed", fail: "failed", skip: "skipped" };
const FRAMING = /^\s*(=== [A-Z]+|--- [A-Z]+:) /;

export function readGoTest(stdout: string, isInOracle: (name: string) => boolean): Observation {
  const outputs = new Map<string, string>();
  const tests: TestResult[] = [];
  let buildOutput = "";
  for (const line of stdout.split("\n")) {
    const parsed = v.safeParse(Event, line);
    if (!parsed.success) continue;
    const { Action, Package, Test, Output } = parsed.output;
    if (Action === "build-output" && !Output.startsWith("#")) buildOutput ||= Output.trim();
    if (Test === undefined) continue;
    const id = `${Package}::${Test}`;
    if (!FRAMING.test(Output)) outputs.set(id, (outputs.get(id) ?? "") + Output);
    const status = STATUSES[Action];
    if (status === undefined) continue;
    const output = outputs.get(id)?.trim() ?? "";
    tests.push({
      id,
      aliases: [Test, `${Package}.${Test}`],
      inOracle: isInOracle(Test.replace(/\/.*/, "")),
      status,
      ...(status === "failed" && {
        failure: failureFromText(output, output.includes("panic: test timed out") ? "timeout" : "test"),
      }),
    });
  }
  return { tests, problems: buildOutput ? [`the build failed: ${buildOutput}`] : [] };
}
