import type { Data } from "../../repo/data.ts";
import { joinSources, replaceInSource, type Source, sourceAt } from "../../repo/source.ts";
import { quoteForShell } from "../../trace/arguments.ts";
import type { Env, Os } from "../../trace/call.ts";
import type { Interpreter, Work } from "../pipeline.ts";
import { textEntries } from "../common/data.ts";
import { unknownWork } from "../common/steps.ts";
import type { Variables } from "./variables.ts";

/** The shorthand steps that run a script, with the task that each stands for. */
const SCRIPT_SHORTHANDS = new Map([
  ["script", "cmdline"],
  ["bash", "bash"],
  ["pwsh", "powershell"],
  ["powershell", "powershell"],
]);
const OTHER_SHORTHANDS = ["checkout", "download", "downloadBuild", "getPackage", "publish", "reviewApp"];

export const STEP_KEYS = [...SCRIPT_SHORTHANDS.keys(), ...OTHER_SHORTHANDS, "task"];

/** A logging command by which a script fails its own task, whatever status it ends with. */
const FAILS_TASK = /\b(?:echo|Write-Host|Write-Output)\s+(["']?)##vso\[task\.complete\s+result=Failed\b[^\n"']*\1/gi;

/** Tells which shell `script` means, on a pool whose name does not give its system away. */
const BATCH_SYNTAX = /\.(cmd|bat|exe)\b|%[A-Za-z_]\w+%|^\s*(call\s|set\s+"?\w+=|@?echo off)|^\s*[\w.]+\\\w/im;

const BASH: Interpreter = {
  language: "shell",
  dialect: "bash",
  whyLenient: "Azure Pipelines runs scripts without `set -e`",
};

/** A task with its inputs, by lower-case name and with macros filled in. */
interface Task {
  readonly name: string;
  readonly version: string;
  readonly inputs: ReadonlyMap<string, Source>;
}

function taskOf(step: Data, variables: Variables): Task | undefined {
  const key = STEP_KEYS.find((candidate) => step.get(candidate));
  const head = key === undefined ? undefined : step.get(key);
  if (key === undefined || !head) return undefined;
  const written = (key === "task" ? step.get("inputs") : step)?.entries() ?? [];
  const inputs = new Map(written.map(([name, value]) => [name.toLowerCase(), variables.fill(value.source())]));
  const [task = "", version = ""] =
    key === "task" ? (head.text() ?? "").split("@") : [SCRIPT_SHORTHANDS.get(key) ?? key];
  if (SCRIPT_SHORTHANDS.has(key)) {
    inputs.set("script", variables.fill(head.source())).set("targettype", sourceAt("inline", head.at));
  }
  // A task from an extension may be written with its publisher in front.
  return { name: task.slice(task.lastIndexOf(".") + 1).toLowerCase(), version, inputs };
}

interface Script {
  readonly script: Source;
  readonly interpreter: Interpreter;
}

/** Undefined unless the task is one that only runs a script. */
function scriptOf({ name, inputs }: Task, os: Os | undefined): Script | undefined {
  const input = (...names: string[]): Source | undefined =>
    names.map((key) => inputs.get(key)).find((value) => value?.text);
  const setting = (...names: string[]): string => input(...names)?.text.toLowerCase() ?? "";
  const file = input("filepath", "scriptpath", "scriptname", "filename");
  const isInline = setting("targettype", "scriptsource", "scriptlocation", "scripttype").startsWith("inline") || !file;
  const run = (interpreter: Interpreter, launch: (path: string) => string): Script | undefined => {
    const command = file && sourceAt(launch(file.text), file.locate(0));
    const args = input("arguments", "args", "scriptarguments");
    const script = isInline
      ? input("script", "inlinescript", "inline")
      : command && joinSources(args ? [command, args] : [command], " ");
    return script && { script: replaceInSource(script, FAILS_TASK, () => "exit 1"), interpreter };
  };
  const bash = (): Script | undefined => run(BASH, (path) => `bash ${quoteForShell(path)}`);
  const cmd = (): Script | undefined => run({ language: "cmd" }, (path) => `"${path}"`);
  const powerShell = (): Script | undefined => {
    const stopsOnCmdletError = ["", "stop"].includes(
      setting("erroractionpreference", "powershellerroractionpreference"),
    );
    const exitsWithLastCode = setting("ignorelastexitcode", "powershellignorelastexitcode") !== "true";
    return run(
      { language: "powershell", stopsOnCmdletError, exitsWithLastCode },
      (path) => `& '${path.replaceAll("'", "''")}'`,
    );
  };
  switch (name) {
    case "cmdline":
      return (os ? os === "windows" : BATCH_SYNTAX.test(input("script", "filename")?.text ?? ""))
        ? cmd()
        : run(BASH, quoteForShell);
    case "batchscript":
      return cmd();
    case "bash":
    case "shellscript":
      return bash();
    case "powershell":
    case "azurepowershell":
      return powerShell();
    case "azurecli":
      if (setting("scripttype").startsWith("ps")) return powerShell();
      return setting("scripttype") === "batch" ? cmd() : bash();
    case "pythonscript":
      return run(
        isInline ? { language: "other", argv: ["python", "-"] } : BASH,
        (path) => `python ${quoteForShell(path)}`,
      );
    default:
      return undefined;
  }
}

/** What a step does, once its templates are unfolded. `environment` is the job's. */
export function workOf(step: Data, os: Os | undefined, variables: Variables, environment: Env): Work {
  const template = step.get("template")?.text();
  if (template !== undefined) {
    return unknownWork(
      template,
      "outside-repository",
      step,
      `the template \`${template}\` is not one of this repository's files`,
    );
  }
  const task = taskOf(step, variables);
  if (!task) return unknownWork("step", "unsupported-syntax", step, "it is not a script, a task or a template");
  const own = textEntries(step.get("env")).map(([name, value]): [string, string] => [name, variables.resolve(value)]);
  const env = own.length > 0 ? new Map([...environment, ...own]) : environment;
  const cwd =
    (task.inputs.get("workingdirectory") ?? task.inputs.get("workingdir") ?? task.inputs.get("cwd"))?.text || ".";
  const script = scriptOf(task, os);
  if (script) return { kind: "script", ...script, cwd, env };
  return {
    kind: "action",
    name: `azure:${task.name}`,
    version: task.version,
    inputs: task.inputs,
    at: step.at,
    cwd,
    env,
  };
}
