import type { Data } from "../../../repo/data.ts";
import { joinSources } from "../../../repo/source.ts";
import { Arguments } from "../../arguments.ts";
import type { Call } from "../../call.ts";
import { activity, ignoring, NOTHING, type Trace, via } from "../../trace.ts";
import { unknownTask } from "../common/subcommands.ts";
import { expandVariables, splitAssignment, splitWords } from "../common/words.ts";
import { environmentOf, inOrder, runWithShell } from "./commands.ts";

const VALUED = `--makefile -t --task -p --profile --cwd -e --env --env-file -l --loglevel`.split(/\s+/);

/** The tasks that cargo-make brings along, by the Cargo subcommands that they come down to. */
const PREDEFINED = new Map(
  Object.entries({
    build: ["build"],
    test: ["test"],
    check: ["check"],
    clippy: ["clippy"],
    clean: ["clean"],
    docs: ["doc"],
    "check-format": ["fmt --check"],
    format: ["fmt"],
    "ci-flow": ["build", "test"],
    default: ["build", "test"],
  }),
);

const MAX_EXTENSIONS = 16;

class CargoMakeRun {
  private readonly done = new Set<string>();

  constructor(
    private readonly call: Call,
    private readonly makefile: Data | undefined,
    private readonly args: readonly string[],
  ) {}

  task(name: string): Trace {
    if (this.done.has(name)) return NOTHING;
    this.done.add(name);
    this.call.tracer.spend();
    const declared = this.makefile?.get("tasks", name);
    const setting = (key: string): Data | undefined => this.setting(declared, key);
    if (!declared) return this.predefined(name) ?? unknownTask(this.call, "task", name);
    if (setting("disabled")?.value === true) return NOTHING;
    const alias = setting(`${this.platform}_alias`) ?? setting("alias");
    const stages = [...((alias ?? setting("dependencies"))?.items() ?? []), ...(alias ? [] : [undefined])];
    const trace = inOrder(stages, (stage) =>
      stage ? this.task((stage.get("name") ?? stage).text() ?? "") : this.action(name, setting),
    );
    return via(trace, declared.at, name);
  }

  private get platform(): string {
    return this.call.tracer.os === "macos" ? "mac" : (this.call.tracer.os ?? "linux");
  }

  private setting(declared: Data | undefined, key: string, depth = 0): Data | undefined {
    const base =
      depth < MAX_EXTENSIONS ? this.makefile?.get("tasks", declared?.get("extend")?.text() ?? "") : undefined;
    return declared?.get(this.platform, key) ?? declared?.get(key) ?? (base && this.setting(base, key, depth + 1));
  }

  private predefined(name: string): Trace | undefined {
    const commands = PREDEFINED.get(name);
    return commands && inOrder(commands, (command) => this.call.run(["cargo", ...splitWords(command)]));
  }

  private action(name: string, setting: (key: string) => Data | undefined): Trace {
    const call = this.call.with({ cwd: setting("cwd")?.text(), env: environmentOf(setting("env")) });
    const trace = this.launch(call, name, setting);
    const ignored = setting("ignore_errors");
    if (ignored?.value !== true) return trace;
    return ignoring(trace, {
      cause: "ignored",
      at: ignored.at,
      detail: `\`ignore_errors\` makes cargo-make ignore a failure of \`${name}\``,
    });
  }

  private launch(call: Call, name: string, setting: (key: string) => Data | undefined): Trace {
    const [command, script, next] = [setting("command"), setting("script"), setting("run_task")];
    if (next)
      return inOrder(
        next.items().flatMap((entry) => (entry.get("name") ?? entry).texts()),
        (task) => this.task(task),
      );
    if (command) {
      const fill = (word: string): string[] =>
        word === "${@}" ? [...this.args] : [expandVariables(word, (key) => call.env.get(key))];
      return call.run([...command.texts(), ...(setting("args")?.texts() ?? [])].flatMap(fill), { at: command.at });
    }
    if (!script || script.items().length === 0)
      return (setting("clear") ? undefined : this.predefined(name)) ?? NOTHING;
    const text = joinSources(
      script.items().map((line) => line.source()),
      "\n",
    );
    const runner = setting("script_runner")?.text() ?? /^\s*#!(.*)/.exec(text.text)?.[1] ?? "@shell";
    if (script.isMap || (runner.startsWith("@") && runner !== "@shell")) {
      return call
        .with({ at: script.at })
        .unknown("unsupported-syntax", `the script of \`${name}\` is not a shell script`);
    }
    const shell = runner === "@shell" ? ["sh", "-e"] : splitWords(runner);
    const whyLenient = `\`${name}\` names its own shell, which does not get \`-e\``;
    return runWithShell(call, text, { command: shell, whyLenient, args: [name, ...this.args], asFile: true });
  }
}

export function traceCargoMake(started: Call): Trace {
  const args = new Arguments(started.args, { valued: VALUED, stopAtOperand: true });
  if (args.has("--version", "-V", "--help", "-h", "--list-all-steps", "--print-steps"))
    return activity("bookkeeping", "cargo-make");
  const call = started.with({ cwd: args.value("--cwd") });
  const makefile = call.data(args.value("--makefile") ?? "Makefile.toml");
  const given = args
    .values("-e", "--env")
    .map(splitAssignment)
    .map(([name, value = ""]): [string, string] => [name, value]);
  const [name = "default", ...rest] = [...args.values("-t", "--task"), ...args.words];
  return new CargoMakeRun(call.with({ env: [...environmentOf(makefile?.get("env")), ...given] }), makefile, rest).task(
    name,
  );
}
