import results from "./results.cjs";

const { describe, emit, textOf } = results;
const STATUSES = { pass: "passed", fail: "failed" };

function phaseOf({ errors: [error], hooks = {} }) {
  if (/^(Test|Hook) timed out/.test(error.message)) return "timeout";
  return Object.values(hooks).some((state) => state !== "pass") ? "setup" : "test";
}

function report(task, file, names) {
  const { result } = task;
  const [error] = result?.errors ?? [];
  if (task.tasks) {
    if (error)
      emit({ problem: `${[file, ...names].join(" > ")} could not be set up: ${error.message.split("\n")[0]}` });
    for (const child of task.tasks) report(child, file, [...names, child.name]);
    return;
  }
  const status = result?.retryCount > 0 ? "failed" : (STATUSES[result?.state] ?? "skipped");
  const failure = error && describe(phaseOf(result), textOf(error));
  // An error's own stack has the lines of the transformed module.
  if (failure && error.stacks)
    failure.frames = error.stacks.map(({ file, line, method }) => ({ file, line, function: method })).reverse();
  emit({ file, names, status: task.fails || task.mode === "todo" ? "expected_failure" : status, failure });
}

export default class {
  #hasReported = false;

  /** The hook of vitest 3 and later. */
  onTestRunEnd(modules, errors) {
    this.onFinished(
      modules.map(({ task }) => task),
      errors,
    );
  }

  onFinished(files = [], errors = []) {
    if (this.#hasReported) return;
    for (const file of files) report(file, file.filepath, []);
    for (const error of errors) emit({ problem: `an error was not handled: ${error?.message}` });
    this.#hasReported = true;
  }
}
