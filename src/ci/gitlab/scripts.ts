import type { Data } from "../../repo/data.ts";
import { joinSources, type Source, sourceAt } from "../../repo/source.ts";
import type { Env } from "../../trace/call.ts";
import { type Decision, type Interpreter, NO, type Step, type StepSite, YES } from "../pipeline.ts";
import { asWritten } from "../common/data.ts";
import { malformed, STEP_COST } from "../common/expansion.ts";
import { osNamedIn } from "../common/os.ts";
import { plainStep, siteOf, unknownWork } from "../common/steps.ts";
import { type Config, describeReference, flatItems, isReference } from "./config.ts";

export type Shell = "bash" | "powershell";

const INTERPRETERS: Record<Shell, Interpreter> = {
  bash: { language: "shell", dialect: "bash", errexit: true, pipefail: true },
  powershell: { language: "powershell", stopsOnCmdletError: true, exitsWithLastCode: false },
};

/** What the runner does after each item, where it tests the item's status. */
const STATUS_TESTS: Record<Shell, string> = {
  bash: 'item_status=$?; if [ "$item_status" -ne 0 ]; then exit "$item_status"; fi',
  powershell: "if (!$?) { exit 1 }",
};

const POWERSHELL_SYNTAX = /^(\$([Ee]nv:)?\w+ *=|(Get|Set|New|Write|Import|Invoke|Copy|Remove)-[A-Z]|\.\\\w)/m;

const READS_LAST_STATUS = /\$\{?\?|PIPESTATUS|^\s*exit\s*$/;

interface Item {
  readonly data: Data;
  readonly site: StepSite;
}

/** A job's commands, by the shell that they share. */
export interface Scripts {
  /** `before_script`, then `script`. */
  readonly main: readonly Item[];
  readonly after: readonly Item[];
  /** The items of `run`, each in a process of its own. */
  readonly separate: readonly Item[];
}

const commandOf = (item: Data): Data => item.get("script") ?? item;

export function readScripts(name: string, job: Data, config: Config): Scripts {
  const read = (key: string): Item[] =>
    flatItems(job.get(key)).map((data) => {
      if (data.isMap && key !== "run") {
        throw malformed(data, `an item of \`${key}\` is a mapping; a command that holds \`: \` must be quoted`);
      }
      config.expansion.spend(data, STEP_COST);
      const title = isReference(data) ? describeReference(data) : asWritten(data.get("name") ?? data);
      return { data, site: siteOf(data, config.ownerOf(data) ?? name, title ?? key) };
    });
  return { main: [...read("before_script"), ...read("script")], after: read("after_script"), separate: read("run") };
}

/** A runner's shell is set outside the repository. Its tags hint at it, and failing that the script's own syntax. */
export function shellOf({ main }: Scripts, tags: string): Shell {
  if (/bash|cygwin/i.test(tags)) return "bash";
  const os = osNamedIn(tags);
  const isPowerShell = os ? os === "windows" : main.some(({ data }) => POWERSHELL_SYNTAX.test(data.text() ?? ""));
  return isPowerShell ? "powershell" : "bash";
}

function joinItems(items: readonly Item[], shell: Shell, testsEachItem: boolean): Source {
  const lines = items.flatMap(({ data, site }) => {
    const command = commandOf(data).source();
    // The runner prints each item before it runs it, so `$?` never holds the status of the item before.
    const before = shell === "bash" && READS_LAST_STATUS.test(command.text) ? [sourceAt("echo", site.at)] : [];
    const after = testsEachItem ? [sourceAt(STATUS_TESTS[shell], site.at)] : [];
    return [...before, command, ...after];
  });
  return joinSources(lines, "\n");
}

function unseenStep({ data, site }: Item): Step {
  const work = unknownWork(
    site.title,
    "outside-repository",
    data,
    `\`${site.title}\` is defined outside the repository`,
  );
  return plainStep([site], work);
}

function shellSteps(items: readonly Item[], shell: Shell, env: Env): Step[] {
  const isCommand = ({ data }: Item): boolean => commandOf(data).text() !== undefined;
  const commands = items.filter(isCommand);
  const unseen = items.filter((item) => !isCommand(item)).map(unseenStep);
  if (commands.length === 0) return unseen;
  const testsEachItem = shell === "powershell" || /^(true|t|1)$/i.test(env.get("FF_ENABLE_BASH_EXIT_CODE_CHECK") ?? "");
  const script = joinItems(commands, shell, testsEachItem);
  const sites = commands.map(({ site }) => site);
  return [...unseen, plainStep(sites, { kind: "script", script, interpreter: INTERPRETERS[shell], cwd: ".", env })];
}

export function stepsOf({ main, after, separate }: Scripts, shell: Shell, env: Env): Step[] {
  const isIgnored = !/^(false|f|0)$/i.test(env.get("AFTER_SCRIPT_IGNORE_ERRORS") ?? "");
  const tolerated: Decision = isIgnored ? { holds: true, at: after[0]?.site.at, text: "after_script" } : NO;
  return [
    ...[main, ...separate.map((item) => [item])].flatMap((items) => shellSteps(items, shell, env)),
    ...shellSteps(after, shell, env).map((step) => ({ ...step, runs: () => YES, tolerated: () => tolerated })),
  ];
}
