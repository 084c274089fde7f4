import { sourceAt } from "../../../../repo/source.ts";
import { Call } from "../../../call.ts";
import { Filtered, withVariables } from "../../../env.ts";
import { neverRuns } from "../../../fate.ts";
import { activity, allOf, ignoring, type Trace } from "../../../trace.ts";
import { display } from "../../../value.ts";
import { fitsPattern, joinWords, splitWords } from "../../common/words.ts";
import { plainShell } from "../project.ts";
import { BASE, CORE, envSection, type Line } from "./config.ts";
import { PLATFORM_NAMES, ToxEnvironment, type ToxRun } from "./environment.ts";

const ALWAYS_PASSED = ["PATH", "TMPDIR", "LANG", "CC", "CFLAGS", "PIP_*", "UV_*", "VIRTUALENV_*"];

/** Where an environment's commands start: they see only the variables that `pass_env` and `set_env` name. */
export function enter({ call }: ToxRun, environment: ToxEnvironment): Call {
  const patterns = [...ALWAYS_PASSED, ...environment.lines("pass_env").flatMap(({ text }) => text.split(/[\s,]+/))];
  const passed = new Filtered(call.env, (name) => patterns.some((pattern) => fitsPattern(name, pattern)));
  const env = withVariables(passed, [["TOX_ENV_NAME", environment.name], ...environment.variables()]);
  const cwd = call.resolve(environment.lines("change_dir")[0]?.text ?? ".");
  return new Call(call.tracer, call.argv, cwd, env, call.at);
}

function traceCommand(call: Call, { text, at }: Line): Trace {
  const [, prefix, command = ""] = /^(?:'?([-!])'?\s*)?(.*)$/s.exec(text) ?? [];
  const argv = splitWords(command);
  if (prefix === "!") return call.shell(sourceAt(`! ${joinWords(argv)}`, at), plainShell("tox"));
  const trace = call.run(argv, { at });
  return prefix === "-"
    ? ignoring(trace, { cause: "ignored", at, detail: "the `-` before the command makes tox ignore its exit status" })
    : trace;
}

/** tox prints "congratulations" for an environment that has nothing to run. */
function withoutCommands({ call, config }: ToxRun, name: string): Trace {
  const section = envSection(name);
  const onlyInstalls = config.sections.has(name) && !config.placeOf(section, "commands");
  const isEmptied = config.lines(section, "commands", new Set())?.length === 0;
  if (onlyInstalls || isEmptied) return activity("provision", "tox");
  const written = config.placeOf(section, "commands") ?? config.placeOf(BASE, "commands");
  const shown = `the tox environment \`${display(name)}\``;
  return call.check({
    tool: "tox",
    kind: "test",
    fate: neverRuns({
      cause: "task-not-run",
      at: written ?? config.placeOf(CORE, "env_list") ?? call.at,
      detail: written ? `no line of \`commands\` matches the factors of ${shown}` : `${shown} has no \`commands\``,
      remedy: "Give the environment a command, or correct its name.",
    }),
  });
}

function isForOtherPlatform({ call }: ToxRun, environment: ToxEnvironment): boolean {
  const { os } = call.tracer;
  const platform = environment.lines("platform")[0]?.text;
  if (os === undefined || platform === undefined || !/^[\w|]+$/.test(platform)) return false;
  return !platform.split("|").some((choice) => PLATFORM_NAMES[os].startsWith(choice));
}

/** Undefined if the environment has nothing to run. `ignore_errors` only defers a failure, so it changes nothing. */
export function traceCommands(run: ToxRun, name: string): Trace | undefined {
  const environment = new ToxEnvironment(run, name);
  if (isForOtherPlatform(run, environment)) return activity("bookkeeping", "tox");
  const commands = ["commands_pre", "commands", "commands_post"].flatMap((key) => environment.lines(key));
  if (commands.length === 0) return undefined;
  const inside = enter(run, environment);
  const trace = allOf(commands.map((command) => traceCommand(inside, command)));
  const [outcome] = environment.lines("ignore_outcome");
  if (!outcome || !/^(true|yes|on|1)$/i.test(outcome.text)) return trace;
  const detail = `\`ignore_outcome\` makes tox succeed when the environment \`${display(name)}\` fails`;
  return ignoring(trace, { cause: "ignored", at: outcome.at, detail });
}

export const traceEnvironment = (run: ToxRun, name: string): Trace =>
  traceCommands(run, name) ?? withoutCommands(run, name);
