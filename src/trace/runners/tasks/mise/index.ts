import type { Data } from "../../../../repo/data.ts";
import { replaceInSource, type Source, sourceAt } from "../../../../repo/source.ts";
import { Arguments } from "../../../arguments.ts";
import type { Call } from "../../../call.ts";
import { activity, allOf, doubting, NOTHING, skipping, type Trace, via } from "../../../trace.ts";
import { Unknown } from "../../../value.ts";
import { resolvePath } from "../../../workspace.ts";
import { findSubcommand, type Subcommands, unknownTask } from "../../common/subcommands.ts";
import { appendText, fitsPattern, joinWords, splitWords } from "../../common/words.ts";
import { environmentOf, inOrder, runWithShell } from "../commands.ts";
import { loadProject, type MiseProject, type MiseTask } from "./config.ts";

const VALUED = `-C --cd -E --env -j --jobs -o --output -t --tool -s --shell --timeout`.split(/\s+/);

class MiseRun {
  private readonly done = new Set<string>();
  private readonly project: MiseProject;

  constructor(private readonly call: Call) {
    this.project = loadProject(call);
  }

  /** The name may hold wildcards. */
  named([name = "default", ...args]: readonly string[]): Trace {
    const isAlias = ({ definition }: MiseTask): boolean => definition?.get("alias")?.texts().includes(name) ?? false;
    const matches = (key: string): boolean => (name.includes("*") ? fitsPattern(key, name) : key === name);
    const found = [...this.project.tasks].filter(([key, task]) => matches(key) || isAlias(task));
    if (found.length === 0) return unknownTask(this.call, "task", name);
    return allOf(found.map(([key, task]) => this.task(key, task, args[0] === "--" ? args.slice(1) : args)));
  }

  private task(name: string, task: MiseTask, args: readonly string[]): Trace {
    const key = [name, ...args].join("\0");
    if (this.done.has(key)) return NOTHING;
    this.done.add(key);
    this.call.tracer.spend();
    const { definition, file } = task;
    const stages = [
      () =>
        allOf(
          definition
            ?.get("depends")
            ?.items()
            .map((entry) => this.reference(entry)) ?? [],
        ),
      () => this.body(name, task, args),
      () =>
        allOf(
          definition
            ?.get("depends_post")
            ?.items()
            .map((entry) => this.reference(entry)) ?? [],
        ),
    ];
    const trace = inOrder(stages, (stage) => stage());
    return definition && file === undefined ? via(trace, definition.at, name) : trace;
  }

  private reference(entry: Data): Trace {
    const names = entry.get("tasks")?.texts() ?? (entry.get("task") ?? entry).texts();
    const withoutVariables = (text: string): string[] => splitWords(text.replace(/^(\w+=\S* +)+/, ""));
    return allOf(names.map((text) => this.named([...withoutVariables(text), ...(entry.get("args")?.texts() ?? [])])));
  }

  private body(name: string, { definition, root, file }: MiseTask, args: readonly string[]): Trace {
    const render = (source: Source): Source => this.render(source, root, definition);
    const fill = (text: string): string => render(sourceAt(text, this.call.at)).text;
    const env = [...this.project.configs, definition].flatMap((owner) => environmentOf(owner?.get("env"), fill));
    const cwd = resolvePath(root, fill(definition?.get("dir")?.text() ?? "."));
    const call = this.call.with({ cwd, env: [...env, ["MISE_PROJECT_ROOT", root], ["MISE_CONFIG_ROOT", root]] });
    const path = file ?? definition?.get("file")?.text();
    if (path !== undefined) return call.run([resolvePath(root, fill(path)), ...args]);

    const commands = (definition?.isMap ? definition.get("run") : definition)?.items() ?? [];
    const shell =
      definition?.get("shell") ??
      this.project.configs.map((config) => config.get("settings", "unix_default_inline_shell_args")).findLast(Boolean);
    return inOrder(commands, (entry) => {
      if (entry.isMap) return this.reference(entry);
      const written = entry.source();
      const script = render(written);
      const shebang = /^\s*#!(.*)/.exec(script.text)?.[1];
      const takesArguments =
        entry === commands.at(-1) && !definition?.get("usage") && !/\{\{\s*(arg|option|flag)\(/.test(written.text);
      const whyLenient = `\`${name}\` names its own shell, which does not get \`-e\``;
      const trace = shebang
        ? runWithShell(call, script, { command: splitWords(shebang), whyLenient, args: [name, ...args], asFile: true })
        : runWithShell(call, appendText(script, takesArguments ? joinWords(args) : ""), {
            command: splitWords(shell?.text() ?? "sh -c -o errexit"),
            whyLenient,
          });
      const detail = "a template decides which of these commands run";
      return written.text.includes("{%")
        ? doubting(trace, { code: "unsupported-syntax", at: entry.at, detail })
        : trace;
    });
  }

  /** Fills in the Tera templates that only name a value. */
  private render(source: Source, root: string, task: Data | undefined): Source {
    return replaceInSource(source, /\{\{(.*?)\}\}|\{%.*?%\}/g, ([, expression]) => {
      if (expression === undefined) return "";
      const [table = "", key = ""] = expression.trim().split(".");
      if (table === "config_root" || table === "cwd") return table === "cwd" ? this.call.cwd : root;
      const declared = [...this.project.configs, task]
        .map((owner) => owner?.get(table, key)?.text())
        .findLast((text) => text !== undefined);
      return (
        declared?.replace(/\{\{.*?\}\}/g, Unknown.input) ??
        (table === "env" ? this.call.env.get(key) : undefined) ??
        Unknown.input
      );
    });
  }
}

function run(started: Call, line: readonly string[]): Trace {
  const args = new Arguments(line, { valued: VALUED, stopAtOperand: true });
  const call = started.with({ cwd: args.value("-C", "--cd") });
  const requests: string[][] = [[]];
  for (const word of args.words) {
    if (word === ":::") requests.push([]);
    else requests.at(-1)?.push(word);
  }
  const runner = new MiseRun(call);
  const trace = allOf(requests.map((words) => runner.named(words)));
  if (!args.has("-n", "--dry-run")) return trace;
  return skipping(trace, { cause: "skipped", at: call.at, detail: "`mise run --dry-run` does not run tasks" });
}

function exec(call: Call, line: readonly string[]): Trace {
  const args = new Arguments(line, { valued: [...VALUED, "-c", "--command"] });
  const script = args.value("-c", "--command");
  const command = script === undefined ? args.rest : ["sh", "-c", "-o", "errexit", script];
  return command.length === 0 ? activity("provision", "mise") : call.run(command, { cwd: args.value("-C", "--cd") });
}

const SUBCOMMANDS: Subcommands = {
  "run r": run,
  "exec x": exec,
  "tasks t": (call, [action, ...rest]) => (action === "run" ? run(call, rest) : activity("bookkeeping", "mise")),
  fmt: (call, args) =>
    args.includes("--check") ? call.check({ tool: "mise", kind: "format" }) : activity("bookkeeping", "mise"),
  "install i use u upgrade up uninstall plugins plugin trust reshim activate self-update prune lock link sync":
    "provision",
  "ls list ls-remote current which where env e version doctor settings config cache set bin-paths latest outdated generate":
    "bookkeeping",
};

export function traceMise(started: Call): Trace {
  const args = new Arguments(started.args, { valued: VALUED, stopAtOperand: true });
  const profile = args.value("-E", "--env");
  const call = started.with({
    cwd: args.value("-C", "--cd"),
    env: profile === undefined ? [] : [["MISE_ENV", profile]],
  });
  return findSubcommand(call, args.words, SUBCOMMANDS) ?? run(call, args.words);
}
