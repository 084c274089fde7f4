import type { Data } from "../../../repo/data.ts";
import { Arguments } from "../../arguments.ts";
import type { Call } from "../../call.ts";
import { allOf, type Trace } from "../../trace.ts";
import { isKnown } from "../../value.ts";
import { findSubcommand, missingFile, type Subcommands } from "../common/subcommands.ts";
import { withoutExcusedPromises } from "../tasks/names.ts";
import { applyFilters } from "./filters.ts";
import { dependenciesOf, findMonorepo, type Monorepo, nearestPackage, type Package, scriptOf } from "./packages.ts";
import { listing, missingScript, runScript, skippedScript } from "./scripts.ts";

const VALUED = `--filter -F --scope --concurrency --cwd --cache --cache-dir --output-logs --log-order
  --log-prefix --env-mode --team --token --api --ui --global-deps --root-turbo-json`.split(/\s+/);

const OTHER_SUBCOMMANDS: Subcommands = {
  prune: "provision",
  boundaries: (call) => call.check({ tool: "turbo", kind: "lint" }),
  "ls query info telemetry daemon login logout link unlink bin gen generate": "bookkeeping",
};

const ROOT = "//";

/** The graph of one `turbo run`. A package that lacks a task's script still has the task's dependencies run. */
class TurboRun {
  readonly traces: Trace[] = [];
  private readonly done = new Set<string>();

  constructor(
    private readonly call: Call,
    private readonly monorepo: Monorepo,
    private readonly args: Arguments,
  ) {}

  tasksIn({ folder }: Package): Data | undefined {
    const config = this.call.data(`${folder}/turbo.json`) ?? this.call.data(`${folder}/turbo.jsonc`);
    return config?.get("tasks") ?? config?.get("pipeline");
  }

  /** `task` in one package, or `package#task`. */
  visit(from: Package, reference: string): void {
    const { root, members } = this.monorepo;
    const [, owner, task = ""] = /^(?:(.*)#)?(.*)$/s.exec(reference) ?? [];
    const member = owner === undefined ? from : owner === ROOT ? root : members.find(({ name }) => name === owner);
    const key = `${member === root ? ROOT : member?.name}#${task}`;
    if (!member || this.done.has(key)) return;
    this.done.add(key);
    this.call.tracer.spend();

    const shared = (this.tasksIn(root)?.get(key) ?? this.tasksIn(root)?.get(task))?.get("dependsOn")?.texts() ?? [];
    const own = this.tasksIn(member)?.get(task, "dependsOn")?.texts() ?? shared;
    for (const dependency of this.args.has("--only")
      ? []
      : own.flatMap((name) => (name === "$TURBO_EXTENDS$" ? shared : name))) {
      if (!dependency.startsWith("^")) this.visit(member, dependency);
      else for (const other of dependenciesOf(member, members)) this.visit(other, dependency.slice(1));
    }
    const args = this.args.operands.includes(task) ? this.args.rest : [];
    const trace = runScript(this.call, member, { name: task, args, hooks: true });
    if (trace) this.traces.push(trace);
  }
}

export function traceTurbo(started: Call): Trace {
  const args = new Arguments(started.args, { valued: VALUED });
  const call = started.with({ cwd: args.value("--cwd") });
  const other = findSubcommand(call, args.operands, OTHER_SUBCOMMANDS);
  if (other) return other;
  if (args.has("--dry", "--dry-run", "--graph")) return listing(call);
  const monorepo = findMonorepo(call);
  if (!monorepo) return missingFile(call, "package.json");
  const { root, members } = monorepo;
  const run = new TurboRun(call, monorepo, args);
  const tasks = args.operands.slice(args.operands[0] === "run" ? 1 : 0);

  const filters = args.values("--filter", "-F", "--scope").map((filter) => filter.replace(ROOT, root.name));
  const here = members.filter(({ folder }) => folder === nearestPackage(call)?.folder);
  const selected = filters.length === 0 && here.length > 0 ? here : applyFilters([root, ...members], call.cwd, filters);
  const absent = tasks.flatMap((task): Trace[] => {
    const isRootTask = members.length === 0 || run.tasksIn(root)?.get(`${ROOT}#${task}`) !== undefined;
    const packages = task.includes("#") ? [root] : selected.filter((member) => member !== root || isRootTask);
    const before = run.traces.length;
    for (const member of packages) run.visit(member, task);
    if (packages.some((member) => scriptOf(member, task)) || run.traces.length > before) return [];
    const isDeclared = isKnown(task) && run.tasksIn(root)?.get(task) !== undefined;
    const detail = `no selected package has a \`${task}\` script, which turbo takes for a success`;
    return [isDeclared ? skippedScript(call, task, detail) : missingScript(call, task)];
  });
  return withoutExcusedPromises(allOf([...run.traces, ...absent]));
}
