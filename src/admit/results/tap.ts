import { type FinalResults, Parser, type Result } from "tap-parser";
import type { Observation, TestResult } from "./result.ts";
import { failureFromText } from "./text-frames.ts";

/** Some producers quote the test's source around the failure, other assertions and their messages included. */
function explanation({ id, name, diag }: Result): string {
  const { source: _source, ...details } = (diag ?? {}) as Record<string, unknown>;
  const lines = Object.entries(details).map(
    ([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  return [`not ok ${id} - ${name}`, ...lines].join("\n");
}

function statusOf({ ok, skip, todo }: Result): TestResult["status"] {
  if (skip) return "skipped";
  if (todo) return "expected_failure";
  return ok ? "passed" : "failed";
}

export function readTap(stdout: string): Observation {
  const tests: TestResult[] = [];
  const problems: string[] = [];
  const listen = (parser: Parser, parents: readonly string[]): void => {
    let last: TestResult | undefined;
    parser.on("child", (child: Parser) => listen(child, [...parents, child.name]));
    parser.on("assert", (point: Result) => {
      const status = statusOf(point);
      const name = point.name || String(point.id);
      const failure = status === "failed" ? failureFromText(explanation(point)) : undefined;
      last = {
        id: [...parents, name].join(" > "),
        aliases: [name],
        inOracle: true,
        status,
        ...(failure && { failure }),
      };
      tests.push(last);
    });
    // Older producers explain a failure in the comments or indented lines that follow it.
    const explain = (text: string): void => {
      if (last?.failure && tests.at(-1) === last && !/^# (Subtest|tests|pass|fail)/.test(text))
        tests[tests.length - 1] = last = {
          ...last,
          failure: failureFromText(`${last.failure.message}\n${text.trim()}`),
        };
    };
    parser.on("comment", explain).on("extra", (text: string) => /^\s/.test(text) && explain(text));
  };
  const parser = new Parser();
  listen(parser, []);
  parser.on("complete", ({ plan, count, bailout }: FinalResults) => {
    if (count > 0 && (bailout || plan.end !== count)) problems.push("the TAP stream did not keep to a plan");
  });
  parser.end(stdout);
  return { tests, problems };
}
