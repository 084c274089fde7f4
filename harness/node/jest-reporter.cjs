const { describe, emit } = require("./results.cjs");

const STATUSES = { passed: "passed", failed: "failed", todo: "expected_failure" };

/** jest does not say where a failure arose, but its own frames do. */
function phaseOf(text) {
  if (/^(Error: )?thrown: "Exceeded timeout/.test(text)) return "timeout";
  return text.includes("_callCircusHook") ? "setup" : "test";
}

module.exports = class {
  onTestResult(_test, { testFilePath: file, testExecError, testResults }) {
    if (testExecError)
      emit({
        problem: `${file} failed outside its tests: ${(testExecError.message || testExecError.stack).trim().split("\n")[0]}`,
      });
    for (const { ancestorTitles, title, status, failureMessages, invocations } of testResults) {
      const [text] = failureMessages;
      emit({
        file,
        names: [...ancestorTitles, title],
        status: invocations > 1 ? "failed" : (STATUSES[status] ?? "skipped"),
        failure: text && describe(phaseOf(text), text),
      });
    }
  }
};
