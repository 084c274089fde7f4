import type { Data } from "../../../repo/data.ts";
import { replaceInSource, type Source } from "../../../repo/source.ts";
import type { Reader } from "../../call.ts";
import { activity, allOf } from "../../trace.ts";
import { unknownTask } from "../common/subcommands.ts";
import { appendText, joinWords } from "../common/words.ts";
import { findToolTable, plainShell } from "./project.ts";

function commandOf(task: Data, taskipy: Data): Source {
  const command = (task.get("cmd") ?? task).source();
  if ((task.get("use_vars") ?? taskipy.get("settings", "use_vars"))?.value !== true) return command;
  return replaceInSource(command, /\{(\w+)\}/g, ([field, name = ""]) => {
    const value = taskipy.get("variables", name);
    return (value?.get("var") ?? value)?.text() ?? field;
  });
}

/** Undefined where the project has no taskipy tasks. https://github.com/taskipy/taskipy */
export const traceTaskipy: Reader = (call) => {
  const project = findToolTable(call, "taskipy");
  if (!project) return undefined;
  const [name = "--list", ...args] = call.args;
  if (name.startsWith("-")) return activity("bookkeeping", "taskipy");
  const { root, data } = project;
  if (!data.get("tasks", name)) return unknownTask(call, "task", name);
  return allOf(
    [`pre_${name}`, name, `post_${name}`].flatMap((each) => {
      const task = data.get("tasks", each);
      if (!task) return [];
      const folder = (task.get("cwd") ?? data.get("settings", "cwd"))?.text();
      const command = appendText(commandOf(task, data), each === name ? joinWords(args) : "");
      return call.with({ cwd: folder && `${root}/${folder}` }).shell(command, plainShell("taskipy"));
    }),
  );
};
