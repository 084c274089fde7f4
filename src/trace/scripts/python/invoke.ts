import { posix } from "node:path";
import { once } from "../../../collections.ts";
import { Arguments } from "../../arguments.ts";
import type { Call } from "../../call.ts";
import type { Trace } from "../../trace.ts";
import { display } from "../../value.ts";
import { lookUp } from "../entry.ts";
import { invoke } from "../engine/calls.ts";
import { raiseIfFailed } from "../engine/errors.ts";
import type { Run } from "../engine/run.ts";
import { Study } from "../engine/study.ts";
import {
  type Args,
  argument,
  bag,
  FALSE,
  instance,
  list,
  literal,
  type Model,
  native,
  NIL,
  stringOf,
  TRUE,
  type Value,
} from "../engine/values.ts";
import { defining } from "../library/product.ts";
import { changeFolder } from "../library/texts.ts";
import { decorator, functionName } from "./click.ts";
import { loadModule } from "./imports.ts";
import { pythonWith } from "./library.ts";
import { launchWith } from "./processes.ts";

const tasksOf = (run: Run): Map<Value, Args> => run.singleton("tasks", () => new Map<Value, Args>());

function register(run: Run, target: Value, options: Args): Value {
  tasksOf(run).set(target, options);
  return target;
}

/** `@task(build)` names a prerequisite, and a bare `@task` gets a function that is no task yet. */
const task: Model = (run, options) =>
  tasksOf(run).has(argument(options, 0))
    ? native((_, args) => register(run, argument(args, 0), options))
    : decorator(register)(run, options);

const runCommand: Model = (run, args) => {
  const process = launchWith(run, args, [argument(args, 0)], "its error is not raised", true);
  const warn = (): Value => {
    if (run.truth(process.failed))
      run.letGo({ cause: "ignored", at: args.at, detail: "`warn=True` carries on after the failure" });
    return NIL;
  };
  run.branch(run.option(args, "warn") ?? FALSE, warn, () => raiseIfFailed(run, process, args.at));
  const { status, failed, stdout } = process;
  return instance("Result", {
    exited: status,
    return_code: status,
    failed,
    ok: run.branch(
      failed,
      () => FALSE,
      () => TRUE,
    ),
    stdout,
  });
};

const language = once(() =>
  pythonWith({
    "invoke.task invoke.tasks.task": task,
    "invoke.run": runCommand,
    "invoke.Exit invoke.exceptions.Exit": (run, args) =>
      instance("SystemExit", { code: run.option(args, "code") ?? args.values[1] ?? argument(args, 0) }),
  }),
);

/** A task's parameters are its flags; one whose default is true or false takes no value. */
function takeFlags(target: Value, words: string[]): Record<string, Value> {
  const flags: Record<string, Value> = {};
  const parameters = target.type === "closure" ? target.node.parameters.map((parameter) => parameter.target) : [];
  while (words[0]?.startsWith("-")) {
    const [flag = "", attached] = (words.shift() ?? "").split(/=(.*)/s);
    const name = flag.replace(/^-+(no-)?/, "").replaceAll("-", "_");
    const isSwitch = parameters.some(
      (one) =>
        one.kind === "default" &&
        one.target.kind === "name" &&
        one.target.name === name &&
        one.value.kind === "literal" &&
        typeof one.value.value === "boolean",
    );
    flags[name] = literal(isSwitch ? !flag.startsWith("--no-") : (attached ?? words.shift() ?? ""));
  }
  return flags;
}

export function readInvoke(call: Call): Trace {
  const args = new Arguments(call.args, {
    valued: ["-c", "--collection", "-r", "--search-root", "-f", "--config"],
    stopAtOperand: true,
  });
  if (args.has("-l", "--list", "-V", "--version", "-h", "--help")) return lookUp(call);
  const name = args.value("-c", "--collection") ?? "tasks";
  const file = call.with({ cwd: args.value("-r", "--search-root") }).findUp(`${name}.py`, `${name}/__init__.py`);
  const source = file === undefined ? undefined : call.source(file);
  if (file === undefined || !source) return call.unknown("missing-file", `\`${name}.py\` is not in the repository`);
  return new Study(call, language(), { source, file, args: [] }).trace((run) => {
    defining(run, () => loadModule(run, file, name, call.at));
    const context = instance("Context", {
      run: native(runCommand),
      sudo: native(runCommand),
      cd: native(changeFolder),
    });
    const done = new Set<Value>();
    const perform = (target: Value, flags: Record<string, Value> = {}): void => {
      const options = tasksOf(run).get(target);
      if (!options || done.has(target)) return;
      done.add(target);
      const listed = (key: string): readonly Value[] => run.items(run.option(options, key) ?? list([]));
      for (const before of [...options.values, ...listed("pre")]) perform(before);
      invoke(run, target, { values: [context], named: bag(flags), at: options.at });
      for (const after of listed("post")) perform(after);
    };
    const words = [...args.operands];
    do {
      const word = words.shift();
      const [target] =
        [...tasksOf(run)].find(([one, options]) => {
          if (word === undefined) return run.option(options, "default") !== undefined;
          const own = [
            stringOf(run.option(options, "name")) ?? functionName(one),
            ...run.words([run.option(options, "aliases") ?? list([])]),
          ];
          return own.some(
            (alias) => alias.replaceAll("_", "-") === posix.basename(word.replaceAll(".", "/")).replaceAll("_", "-"),
          );
        }) ?? [];
      if (target) perform(target, takeFlags(target, words));
      else run.doubt("unknown-task", `no task of invoke is known as \`${display(word ?? "default")}\``, call.at);
    } while (words.length > 0);
    return NIL;
  });
}
