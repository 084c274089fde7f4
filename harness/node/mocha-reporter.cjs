const { describe, emit, textOf } = require("./results.cjs");

function report(test, status, error) {
  const phase = error?.code === "ERR_MOCHA_TIMEOUT" ? "timeout" : "test";
  const isRetried = status === "passed" && test.currentRetry() > 0;
  const failure = error && describe(phase, textOf(error));
  console.log(status, test.fullTitle(), error ? `\n${textOf(error)}` : "");
  if (test.type === "test")
    emit({ file: test.file, names: test.titlePath(), status: isRetried ? "failed" : status, failure });
  else emit({ problem: `${test.fullTitle()} failed in ${test.file}: ${error?.message}` });
}

module.exports = class {
  constructor(runner) {
    runner.on("pass", (test) => report(test, "passed"));
    runner.on("pending", (test) => report(test, "skipped"));
    runner.on("fail", (test, error) => report(test, "failed", error));
  }
};
