import type { Data } from "../../../../repo/data.ts";
import { parentPath } from "../../../../repo/tree.ts";
import { Arguments } from "../../../arguments.ts";
import type { Call } from "../../../call.ts";
import { activity, allOf, failingWith, ignoring, NOTHING, skipping, type Trace, via } from "../../../trace.ts";
import { resolvePath } from "../../../workspace.ts";
import { missingFile, unknownTask } from "../../common/subcommands.ts";
import { joinWords, splitAssignment } from "../../common/words.ts";
import { acrossAlternatives } from "../alternatives.ts";
import { inOrder, inSeparateShells, lookedUp } from "../commands.ts";
import { findTask, type Found, lineage, locateTaskfile, type Taskfile, TASKFILE_NAMES } from "./files.ts";
import { asText, type Value, type Variables } from "./template.ts";
import { runTaskShell, VariableResolver } from "./variables.ts";

const TASK_FAILED = 201;

const VALUED = `-d --dir -t --taskfile -o --output --output-group-begin --output-group-end -C --concurrency -I
  --interval --sort --timeout`.split(/\s+/);
const QUERIES = ["-l", "--list", "-a", "--list-all", "--summary", "--status", "--version", "-h", "--help", "--init"];

/** A task about to run. */
interface Frame extends Found {
  readonly call: Call;
  readonly variables: Variables;
}

class TaskRun {
  private readonly traced = new Map<string, Trace>();

  constructor(
    private readonly call: Call,
    private readonly resolver: VariableResolver,
    private readonly isForced: boolean,
  ) {}

  /** A name with a leading colon belongs to the root Taskfile. */
  named(from: Taskfile, name: string, passed: Variables): Trace {
    const { call, resolver } = this;
    const [root = from] = lineage(from);
    const fill = (file: Taskfile, value: Data): string => resolver.template(resolver.ofFile(file)).text(value.source());
    const inOwnFile = name.startsWith(":") ? undefined : findTask(call, from, name, fill);
    const found = inOwnFile ?? findTask(call, root, name.replace(/^:/, ""), fill);
    if (!found) return unknownTask(call, "task", name);

    const key = JSON.stringify([found.file.path, found.file.folder, found.file.include?.at, found.name, [...passed]]);
    let trace = this.traced.get(key);
    if (!trace) {
      this.traced.set(key, NOTHING);
      trace = via(this.task(this.frame(found, passed)), found.task.at, found.name);
      this.traced.set(key, trace);
    }
    return trace;
  }

  private frame(found: Found, passed: Variables): Frame {
    const { call, resolver } = this;
    const { file, task } = found;
    const outer = new Map<string, Value>([
      ...resolver.ofFile(file),
      ...passed,
      ["TASK", found.name],
      ["MATCH", found.matches],
    ]);
    const variables = resolver.extend(outer, task.get("vars"), file.folder);
    const cwd = resolvePath(file.folder, resolver.template(variables).text(task.get("dir")?.source()));
    // The process's own environment wins over a Taskfile's.
    const env = [...lineage(file).map(({ data }) => data), task]
      .flatMap((owner) => this.valuesOf(owner.get("env"), variables, cwd))
      .filter(([name]) => !call.env.has(name))
      .map(([name, value]): [string, string] => [name, asText(value)]);
    return { ...found, variables, call: call.with({ cwd, env }) };
  }

  private valuesOf(table: Data | undefined, variables: Variables, folder: string): [string, Value][] {
    const all = this.resolver.extend(variables, table, folder);
    return table?.keys().map((name) => [name, all.get(name) ?? ""]) ?? [];
  }

  private task(frame: Frame): Trace {
    const { task, name, variables } = frame;
    if (!this.applies(frame, task, variables)) return NOTHING;
    const entries = (list: Data | undefined) =>
      (list?.items() ?? []).flatMap((entry) =>
        this.resolver
          .passes(entry.get("for"), variables)
          .map((pass) => ({ entry, pass, script: (entry.get("cmd") ?? entry).source() })),
      );
    const dependencies = allOf(entries(task.get("deps")).map(({ entry, pass }) => this.subtask(frame, entry, pass)));
    const preconditions = inOrder(task.get("preconditions")?.items() ?? [], (entry) =>
      this.shell(frame, entry.get("sh") ?? entry, variables),
    );
    const list = task.isMap ? (task.get("cmds") ?? task.get("cmd")) : task;
    let commands = inSeparateShells(entries(list), ({ entry, pass }) => this.command(frame, entry, pass));

    const status = task.get("status");
    if (
      status &&
      !task.get("sources") &&
      !this.isForced &&
      status.items().every((test) => this.answer(frame, test, variables))
    ) {
      const detail = `the \`status\` of \`${name}\` always holds, so Task finds it up to date`;
      commands = skipping(commands, { cause: "task-not-run", at: status.at, detail });
    }
    return allOf([dependencies, preconditions, this.unlessIgnored(task, commands)]);
  }

  private command(frame: Frame, entry: Data, variables: Variables): Trace {
    if (!this.applies(frame, entry, variables)) return NOTHING;
    const deferred = entry.get("defer");
    if (deferred) {
      const detail = "Task ignores the failure of a `defer` command";
      return ignoring(lookedUp(this.command(frame, deferred, variables)), {
        cause: "ignored",
        at: deferred.at,
        detail,
      });
    }
    const trace = entry.get("task")
      ? this.subtask(frame, entry, variables)
      : this.shell(frame, entry.get("cmd") ?? entry, variables, entry);
    return this.unlessIgnored(entry, trace);
  }

  private subtask({ file, call }: Frame, entry: Data, variables: Variables): Trace {
    const name = this.resolver.template(variables).text((entry.get("task") ?? entry).source());
    return via(this.named(file, name, new Map(this.valuesOf(entry.get("vars"), variables, call.cwd))), entry.at, name);
  }

  private unlessIgnored(owner: Data, trace: Trace): Trace {
    const setting = owner.get("ignore_error");
    if (setting?.value !== true) return trace;
    return ignoring(trace, {
      cause: "ignored",
      at: setting.at,
      detail: "`ignore_error: true` makes Task ignore the failure",
    });
  }

  private shell({ call, file, task }: Frame, command: Data, variables: Variables, entry?: Data): Trace {
    const pipefail = [lineage(file)[0]?.data, task, entry].some((owner) =>
      owner?.get("set")?.texts().includes("pipefail"),
    );
    return runTaskShell(call, this.resolver.template(variables).render(command.source()), pipefail);
  }

  /** Whether a test succeeds; undefined if that is not known. */
  private answer(frame: Frame, test: Data, variables: Variables): boolean | undefined {
    const { status, question, checks, activities } = this.shell(frame, test, variables);
    return question === undefined && checks.length === 0 && activities.length === 0 ? status === 0 : undefined;
  }

  private applies(frame: Frame, owner: Data, variables: Variables): boolean {
    const { os } = this.call.tracer;
    const systems =
      owner
        .get("platforms")
        ?.texts()
        .map((platform) => platform.replace("darwin", "macos").split("/")[0] ?? "") ?? [];
    const isElsewhere =
      os !== undefined && systems.length > 0 && systems.every((system) => system !== os && !/\d|^arm/.test(system));
    const condition = owner.get("if");
    return !isElsewhere && (!condition || this.answer(frame, condition, variables) !== false);
  }
}

export function traceTask(call: Call): Trace {
  const args = new Arguments(call.args, { valued: VALUED });
  if (args.has(...QUERIES)) return activity("bookkeeping", "task");
  const [folder, given] = [args.value("-d", "--dir"), args.value("-t", "--taskfile")];
  const path =
    given === undefined
      ? call.with({ cwd: folder }).findUp(...TASKFILE_NAMES)
      : locateTaskfile(call, call.resolve(given));
  const data = path === undefined ? undefined : call.data(path);
  if (path === undefined || !data) return missingFile(call, given ?? "Taskfile.yml");
  const root = {
    path,
    data,
    folder: given !== undefined && folder !== undefined ? call.resolve(folder) : parentPath(path),
  };

  const words = args.operands.map(splitAssignment);
  const names = words.flatMap(([name, value]) => (value === undefined ? [name] : []));
  const variables = new Map<string, Value>(
    words.flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])),
  );
  variables.set("CLI_ARGS", joinWords(args.rest)).set("CLI_ARGS_LIST", args.rest);
  const trace = acrossAlternatives((choose) => {
    const resolver = new VariableResolver(call, choose, variables);
    const run = new TaskRun(call, resolver, args.has("-f", "--force"));
    const tasks = inOrder(names.length > 0 ? names : ["default"], (name) => run.named(root, name, new Map()));
    return allOf([...resolver.commands.values(), tasks]);
  });
  if (!args.has("-n", "--dry")) return failingWith(trace, TASK_FAILED);
  return skipping(trace, { cause: "skipped", at: call.at, detail: "`task --dry` does not run commands" });
}
