import { type Source, sliceSource } from "../../../repo/source.ts";
import type { Call } from "../../call.ts";
import { activity, allOf, type CheckKind, doubting, ignoring, NOTHING, type Trace, via } from "../../trace.ts";
import { missingFile, unknownTask } from "../common/subcommands.ts";
import { buildPart } from "./part.ts";

/** Cake's aliases throw when the tool that they start fails. https://cakebuild.net/dsl/ */
const ALIASES: readonly (readonly [RegExp, CheckKind])[] = [
  [/\b(DotNet(Core)?Test|XUnit2|NUnit3|VSTest)\s*\(/, "test"],
  [/\b(DotNet(Core)?(Build|Publish|MSBuild)|MSBuild)\s*\(/, "compile"],
  [/\b(DotNet(Core)?Pack|NuGetPack)\s*\(/, "package"],
];
const OPEN_ENDED = /\b(StartProcess|DotNet(Core)?(Tool|Run|Execute))\s*\(|\bthrow\b/;

/** The text of each `Task("name")` chain, which ends where the next unindented statement starts. */
function readTasks(file: Source): Map<string, Source> {
  return new Map(
    [...file.text.matchAll(/\bTask\("([^"]+)"\)/g)].map(({ 1: name = "", index }) => {
      const length = file.text.slice(index).search(/\n\w/);
      return [name.toLowerCase(), sliceSource(file, index, length < 0 ? undefined : index + length)];
    }),
  );
}

function traceBody(call: Call, name: string, task: Source): Trace {
  const own = ALIASES.flatMap(([alias, kind]) => {
    const offset = task.text.search(alias);
    return offset < 0 ? [] : via(buildPart(call, "dotnet", kind, name), task.locate(offset), name);
  });
  if (OPEN_ENDED.test(task.text))
    own.push(call.unknown("unsupported-syntax", `the Cake task \`${name}\` runs code of the build script`));
  const trace = allOf([activity("provision", "cake"), ...own]);
  const tolerance = task.text.indexOf(".ContinueOnError(");
  if (tolerance >= 0) {
    return ignoring(trace, {
      cause: "ignored",
      at: task.locate(tolerance),
      detail: `\`ContinueOnError()\` drops the failure of \`${name}\``,
    });
  }
  const handler = task.text.search(/\.OnError\(|\bcatch\b|\bHandleExitCode\b/);
  const detail = `the Cake task \`${name}\` handles failures in its own code`;
  return handler < 0 ? trace : doubting(trace, { code: "depends-on-unknown", at: task.locate(handler), detail });
}

/** Runs the task that `--target` names, after those that it depends on. */
export function traceCake(call: Call, file: string, args: readonly string[]): Trace {
  const path = call.repoPath(file);
  const tasks = path === undefined ? undefined : call.repo.parsed(path, readTasks);
  if (!tasks) return missingFile(call, file);
  const visited = new Set<string>();
  const visit = (name: string): Trace => {
    const task = tasks.get(name.toLowerCase());
    if (!task) return unknownTask(call, "Cake task", name);
    if (visited.has(name)) return NOTHING;
    visited.add(name);
    const needed = [...task.text.matchAll(/^(?:(?!\/\/).)*$/gm)].flatMap(([line]) => [
      ...line.matchAll(/\.IsDependentOn\("([^"]+)"\)/g),
    ]);
    return via(
      allOf([...needed.map(([, other = ""]) => visit(other)), traceBody(call, name, task)]),
      task.locate(0),
      name,
    );
  };
  const asked = /(?:^| )--?t(?:arget)?[= ]"?([^\s"]+)/i.exec(args.join(" "))?.[1];
  const usual = /Argument(?:<string>)?\("target",\s*"([^"]+)"/i.exec(call.source(file)?.text ?? "")?.[1];
  return visit(asked ?? usual ?? "Default");
}
