const { Transform } = require("node:stream");
const { describe, emit, textOf } = require("./results.cjs");

const PHASES = { hookFailed: "setup", cancelledByParent: "setup", testTimeoutFailure: "timeout" };
/** The names of the open tests, from the outside in. Events come in the order in which tests were declared. */
const names = [];

function report(type, { name, nesting, file, skip, todo, details }) {
  const error = details?.error;
  // Under `--test`, a file that ends badly or declares no test is reported as a test of its own.
  if (nesting === 0 && file?.endsWith(name) && /\.[cm]?[jt]sx?$/.test(name)) {
    if (error && error.failureType !== "subtestsFailed") emit({ problem: `${name} did not run to its end` });
    return;
  }
  if (details?.type === "suite" && !skip && !todo && (!error || error.failureType === "subtestsFailed")) return;
  const event = { file, names: [...names.slice(0, nesting), name] };
  if (skip !== undefined) emit({ ...event, status: "skipped" });
  else if (todo !== undefined) emit({ ...event, status: "expected_failure" });
  else if (type === "test:pass") emit({ ...event, status: "passed" });
  else {
    const isInHook = details.type === "suite" || textOf(error?.cause).includes("at TestHook.run");
    const phase = isInHook ? "setup" : (PHASES[error?.failureType] ?? "test");
    emit({ ...event, status: "failed", failure: describe(phase, textOf(error?.cause ?? error)) });
  }
}

module.exports = new Transform({
  writableObjectMode: true,
  transform({ type, data }, _encoding, done) {
    if (type === "test:start") names[data.nesting] = data.name;
    if (type === "test:pass" || type === "test:fail") report(type, data);
    // An error that comes after its test has ended is only remarked on.
    if (type === "test:diagnostic" && data.message.includes("asynchronous activity after the test ended"))
      emit({ problem: data.message });
    done();
  },
});
