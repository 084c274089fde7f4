import { apply, callMethod } from "../engine/calls.ts";
import { awaitValue, noteCaught, promiseOf } from "../engine/promises.ts";
import {
  argument,
  bag,
  cell,
  FALSE,
  literal,
  type Model,
  native,
  NIL,
  opaque,
  TRUE,
  type Value,
} from "../engine/values.ts";
import { collect } from "../library/lists.ts";
import { promising } from "./processes.ts";

export const newPromise: Model = (run, args) =>
  promiseOf(
    run,
    () => {
      const [isOpen, isRejected, result] = [cell(TRUE), cell(FALSE), cell(opaque())];
      const settler = (rejects: Value): Value =>
        native((_, given) =>
          run.branch(run.read(isOpen), () => {
            run.write(isOpen, FALSE);
            run.write(isRejected, rejects);
            run.write(result, argument(given, 0));
            return NIL;
          }),
        );
      run.drain(() => apply(run, argument(args, 0), [settler(FALSE), settler(TRUE)], args));
      return run.branch(
        run.read(isRejected),
        () => run.jump("throw", run.read(result), args.at),
        () => run.read(result),
      );
    },
    args.at,
  );

export const allSettled: Model = (run, args) => {
  const outcome = (status: string, key: string): Value =>
    native((_, given) => bag({ status: literal(status), [key]: argument(given, 0) }));
  return collect(run, argument(args, 0), (item, _, keep) => {
    const before = run.state?.fault;
    const settled = callMethod(
      run,
      promiseOf(run, () => item, args.at),
      "then",
      { values: [outcome("fulfilled", "value"), outcome("rejected", "reason")], at: args.at },
    );
    const result = awaitValue(run, settled, args.at);
    if (before !== run.state?.fault) noteCaught(run, args.at, "`Promise.allSettled`");
    return keep(result);
  });
};

export const promisify: Model = (_, args) => {
  const target = argument(args, 0);
  const path = target.type === "opaque" ? target.path : undefined;
  return path === "child_process.exec"
    ? native(promising("shell"))
    : path === "child_process.execFile"
      ? native(promising("file"))
      : target;
};
