import { apply } from "../engine/calls.ts";
import { halt, raiseIfFailed, requestExit } from "../engine/errors.ts";
import { operate } from "../engine/operators.ts";
import type { Process, Run } from "../engine/run.ts";
import {
  type Args,
  argument,
  type Cell,
  cell,
  FALSE,
  instance,
  list,
  literal,
  type Model,
  native,
  opaque,
  type Value,
} from "../engine/values.ts";
import { runTests } from "../library/product.ts";

/** `$?`. */
export const lastStatus = (run: Run): Cell<Value> => run.singleton("$?", () => cell(opaque()));

const succeeded = (run: Run, { status }: Process): Value => operate(run, "==", status, literal(0));

function statusObject(run: Run, process: Process): Value {
  const waitStatus = operate(run, "*", process.status, literal(256));
  return instance("Status", {
    "success?": succeeded(run, process),
    exitstatus: process.status,
    to_i: waitStatus,
    "signaled?": FALSE,
    "exited?": literal(true),
  });
}

/** An optional environment, then one text for the shell or else the program and its arguments. */
export function start(run: Run, args: Args, dropped: string, captured = false): Process {
  const env = args.values[0]?.type === "bag" ? args.values[0] : undefined;
  const command = args.values.filter(({ type }) => type !== "bag");
  const isShell = command.length === 1 && command[0]?.type !== "list";
  const process = run.launch({
    command,
    shell: isShell ? "sh" : undefined,
    cwd: run.option(args, "chdir"),
    env,
    captured,
    dropped,
    at: args.at,
  });
  run.write(lastStatus(run), statusObject(run, process));
  return process;
}

/** Rake's `sh` raises on failure, unless a block takes the result. */
export const shellOut: Model = (run, args) => {
  const process = start(run, args, "the block given to `sh` takes the result, and does not raise");
  return args.block
    ? apply(run, args.block, [succeeded(run, process), statusObject(run, process)], args)
    : raiseIfFailed(run, process, args.at);
};

const capture =
  (streams: number): Model =>
  (run, args) => {
    const process = start(run, args, "the status that `Open3` returns never becomes the script's own", true);
    return list([...Array.from({ length: streams }, () => process.stdout), statusObject(run, process)]);
  };

const openPipes =
  (streams: number): Model =>
  (run, args) => {
    const process = start(run, args, "the waiting thread's `value` never becomes the script's status", true);
    const output = run.derive(process.stdout);
    const parts = [
      opaque(),
      ...Array.from({ length: streams }, () => output),
      instance("Thread", { value: statusObject(run, process) }),
    ];
    return args.block ? apply(run, args.block, parts, args) : list(parts);
  };

/** Ruby's `exit` takes true for success. */
function exitStatus(run: Run, args: Args, fallback: number): Value {
  const [given = literal(fallback)] = args.values;
  return run.forOptions(given, (option) =>
    option.type === "literal" && typeof option.value === "boolean"
      ? literal(option.value ? 0 : 1, option.origin)
      : option,
  );
}

export const PROCESS_CALLS: Readonly<Record<string, Model>> = {
  "system Kernel.system Bundler.unbundled_system": (run, args) => {
    const process = start(
      run,
      args,
      "`system` only returns false when its command fails, and nothing turns that into the script's status",
    );
    run.branch(run.option(args, "exception") ?? FALSE, () => raiseIfFailed(run, process, args.at));
    return succeeded(run, process);
  },
  "%backticks": (run, args) =>
    start(run, args, "backticks give only the output, and `$?` never becomes the script's status", true).stdout,
  "IO.popen": (run, args) => {
    const output = run.derive(
      start(run, { ...args, values: args.values.slice(0, 1) }, "`$?` never becomes the script's status", true).stdout,
    );
    return args.block ? apply(run, args.block, [output], args) : output;
  },
  "spawn Process.spawn": (run, args) => {
    start(run, args, "`$?` never becomes the script's status");
    return opaque();
  },
  "Process.wait2": (run) => list([opaque(), run.read(lastStatus(run))]),
  "Process.last_status": (run) => run.read(lastStatus(run)),
  "exec Kernel.exec": (run, args) => halt(run, start(run, args, "").status, args.at),
  "Open3.capture2 Open3.capture2e": capture(1),
  "Open3.capture3": capture(2),
  "Open3.popen2 Open3.popen2e": openPipes(1),
  "Open3.popen3": openPipes(2),
  "exit Kernel.exit": (run, args) => requestExit(run, exitStatus(run, args, 0), args.at),
  "exit! Kernel.exit!": (run, args) => halt(run, exitStatus(run, args, 1), args.at),
  "abort Kernel.abort": (run, args) => requestExit(run, literal(1), args.at),
  "RSpec.Core.Runner.run": (run, args) =>
    start(
      run,
      { values: [literal("rspec"), list(run.items(argument(args, 0)))], at: args.at },
      "the status that RSpec's runner returns is not used",
    ).status,
  "TestQueue.Runner.execute": (run, { at }) => requestExit(run, runTests(run, "rspec", at).status, at),
  "RuboCop.CLI.new": (run) =>
    instance("CLI", {
      run: native(
        (_, args) =>
          start(
            run,
            { values: [literal("rubocop"), args.values[0] ?? list([])], at: args.at },
            "the status that `run` returns is not used",
          ).status,
      ),
    }),
};
