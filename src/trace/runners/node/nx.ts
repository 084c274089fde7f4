import type { Data } from "../../../repo/data.ts";
import { replaceInSource, type Source } from "../../../repo/source.ts";
import { parentPath } from "../../../repo/tree.ts";
import { Arguments } from "../../arguments.ts";
import type { Call } from "../../call.ts";
import { allOf, NOTHING, type Trace, via } from "../../trace.ts";
import { isKnown, Unknown } from "../../value.ts";
import { findSubcommand, type Subcommands, unknownTask } from "../common/subcommands.ts";
import { appendText, fitsPattern, joinWords, splitWords } from "../common/words.ts";
import { environmentOf, runWithShell } from "../tasks/commands.ts";
import { withoutExcusedPromises } from "../tasks/names.ts";
import { execute } from "./exec.ts";
import { commandOfExecutor, findProjects, inferredTarget, type Project } from "./nx-projects.ts";
import { dependenciesOf } from "./packages.ts";
import { listing, runScript, skippedScript } from "./scripts.ts";

const TARGET_FLAGS = ["-t", "--target", "--targets"];
const PROJECT_FLAGS = ["-p", "--projects", "--project"];
const VALUED = ["-c", "--configuration", "--base", "--head", "--output-style", "--runner"];

/** The words after a flag that takes any number of them, separated by spaces or commas. */
function listAfter(args: readonly string[], names: readonly string[]): string[] {
  let isInList = false;
  return args.flatMap((arg) => {
    const [flag = "", attached] = arg.split("=");
    if (arg.startsWith("-")) isInList = names.includes(flag);
    const value = arg.startsWith("-") ? attached : arg;
    return isInList && value ? value.split(/[, ]/) : [];
  });
}

const fits = ({ name, root, tags }: Project, pattern: string): boolean =>
  [name, name.replace(/^@[^/]+\//, ""), root, ...tags.map((tag) => `tag:${tag}`)].some((one) =>
    fitsPattern(one, pattern),
  );

class NxRun {
  readonly traces: Trace[] = [];
  readonly projects: readonly Project[];
  private readonly ran = new Map<string, boolean>();

  constructor(
    private readonly call: Call,
    private readonly configuration: string | undefined,
  ) {
    this.projects = findProjects(call);
  }

  /** False if the project has no such target. */
  visit(project: Project, target: string, args: readonly string[] = []): boolean {
    const key = `${project.root}:${target}`;
    const earlier = this.ran.get(key);
    if (earlier !== undefined) return earlier;
    this.call.tracer.spend();
    const declared = project.configs.flatMap((config) => config.get("targets", target) ?? []);
    const defaults = this.call.data("nx.json")?.get("targetDefaults");
    const executor = declared[0]?.get("executor")?.text() ?? "";
    const layers = [...declared, ...[defaults?.get(executor) ?? defaults?.get(target)].flatMap((layer) => layer ?? [])];
    const trace =
      this.action(project, target, declared.length > 0 ? layers : [], args) ??
      (declared.length > 0 ? NOTHING : undefined);
    this.ran.set(key, trace !== undefined);
    if (!trace) return false;
    for (const dependency of layers
      .find((layer) => layer.get("dependsOn"))
      ?.get("dependsOn")
      ?.items() ?? [])
      this.depend(project, dependency);
    this.traces.push(declared[0] ? via(trace, declared[0].at, target) : trace);
    return true;
  }

  private depend(project: Project, dependency: Data): void {
    const written = (dependency.get("target") ?? dependency).text() ?? "";
    const owners = dependency.get("projects")?.texts() ?? [];
    const isUpstream =
      written.startsWith("^") || dependency.get("dependencies")?.value === true || owners[0] === "dependencies";
    const packages = this.projects.flatMap((other) => other.package ?? []);
    const upstream = isUpstream && project.package ? dependenciesOf(project.package, packages) : [];
    const chosen = this.projects.filter((other) => {
      if (isUpstream) return other.package !== undefined && upstream.includes(other.package);
      return owners.length === 0 || owners[0] === "self"
        ? other === project
        : owners.some((pattern) => fits(other, pattern));
    });
    for (const other of chosen) this.visit(other, written.replace(/^\^/, ""));
  }

  private action(
    project: Project,
    target: string,
    layers: readonly Data[],
    args: readonly string[],
  ): Trace | undefined {
    const { call } = this;
    const field = (...keys: string[]): Data | undefined => layers.map((layer) => layer.get(...keys)).find(Boolean);
    const option = (key: string): Data | undefined =>
      field("configurations", this.configuration ?? "", key) ?? field("options", key);
    const values = new Map(
      Object.entries({ projectRoot: project.root, projectName: project.name, workspaceRoot: call.cwd }),
    );
    const fill = (source: Source): Source =>
      replaceInSource(
        source,
        /\{(projectRoot|projectName|workspaceRoot|args(?:\.\w+)?)\}/g,
        ([, name = ""]) => values.get(name) ?? Unknown.input,
      );
    const executor = field("executor");
    const executorName = executor?.text() ?? "";

    const commands = (field("command") ?? option("command") ?? option("commands"))?.items();
    if (commands) {
      const folder = option("cwd");
      const inside = call.with({ cwd: folder && fill(folder.source()).text, env: environmentOf(option("env")) });
      const shell = { command: ["sh", "-c"], whyLenient: "Nx runs commands in a shell without `-e`" };
      return allOf(
        commands.map((entry) =>
          runWithShell(inside, appendText(fill((entry.get("command") ?? entry).source()), joinWords(args)), shell),
        ),
      );
    }
    if (executorName === "nx:noop") return NOTHING;
    if (executor && executorName !== "nx:run-script") {
      const command = commandOfExecutor(executorName);
      const inside = call.with({ cwd: project.root, at: executor.at });
      return command === undefined
        ? inside.unknown("unknown-task", `the executor \`${executorName}\` is not known`)
        : inside.run([
            ...splitWords(command),
            ...(option("passWithNoTests")?.value === true ? ["--passWithNoTests"] : []),
            ...args,
          ]);
    }
    const script =
      project.package &&
      runScript(call, project.package, { name: option("script")?.text() ?? target, args, hooks: true });
    const inferred = script ? undefined : inferredTarget(call, project, target);
    return inferred
      ? call.run([...splitWords(inferred.command), ...args], { cwd: project.root, at: inferred.plugin.at })
      : script;
  }
}

/** `affected` leaves out only what a change does not touch, so it selects as `run-many` does. */
function runMany(call: Call, args: Arguments, own: readonly string[], targets: readonly string[]): Trace {
  const run = new NxRun(call, args.value("-c", "--configuration"));
  const patterns = listAfter(own, PROJECT_FLAGS);
  const wanted = patterns.filter((pattern) => !pattern.startsWith("!"));
  const unwanted = [
    ...listAfter(own, ["--exclude"]),
    ...patterns.filter((pattern) => pattern.startsWith("!")).map((pattern) => pattern.slice(1)),
  ];
  // `--exclude '*,!tag:x'` takes some projects back.
  const isExcluded = (project: Project): boolean =>
    unwanted.findLast((pattern) => isKnown(pattern) && fits(project, pattern.replace(/^!/, "")))?.startsWith("!") ===
    false;
  const selected = run.projects.filter(
    (project) => (wanted.length === 0 || wanted.some((pattern) => fits(project, pattern))) && !isExcluded(project),
  );
  const absent = targets.filter(
    (target) => selected.filter((project) => run.visit(project, target, args.rest)).length === 0,
  );
  const mayBeInferred = call.data("nx.json")?.get("plugins") !== undefined || selected.length === 0;
  const skipped = absent.map((target) =>
    mayBeInferred
      ? unknownTask(call, "target", target)
      : skippedScript(call, target, `no selected project has a \`${target}\` target, which Nx takes for a success`),
  );
  return withoutExcusedPromises(allOf([...run.traces, ...skipped]));
}

/** `nx run project:target:configuration`, or `nx target project`. */
function runOne(call: Call, startedIn: string, args: Arguments): Trace {
  const [first = "", second] = args.operands;
  const run = new NxRun(call, args.value("-c", "--configuration"));
  const [owner, ...parts] = first === "run" ? (second ?? "").split(":") : [second ?? args.value("--project"), first];
  const owners = run.projects.filter((project) =>
    owner === undefined ? call.resolve(project.root) === startedIn : fits(project, owner),
  );
  const visit = (target: string): boolean =>
    owners.filter((project) => run.visit(project, target, args.rest)).length > 0;
  const isFound = visit(parts.join(":")) || visit(parts.slice(0, -1).join(":"));
  return isFound
    ? allOf(run.traces)
    : unknownTask(call, "target", args.operands.slice(first === "run" ? 1 : 0).join(" "));
}

export function traceNx(started: Call): Trace {
  const config = started.findUp("nx.json");
  const call = started.with({ cwd: config === undefined ? undefined : parentPath(config) });
  const args = new Arguments(call.args, { valued: VALUED, longSingleDash: true });
  const own = call.args.slice(0, call.args.includes("--") ? call.args.indexOf("--") : undefined);
  const [first = ""] = args.operands;
  if (args.has("--graph")) return listing(call);
  if (first.startsWith("affected:")) return runMany(call, args, own, [first.slice("affected:".length)]);
  const subcommands: Subcommands = {
    "run-many affected": () => runMany(call, args, own, listAfter(own, TARGET_FLAGS)),
    "exec record": () => execute(started, args.rest),
    "format:check": () => call.check({ tool: "nx", kind: "format" }),
    "sync:check": () => call.check({ tool: "nx", kind: "drift" }),
    release: "publish",
    "show report reset graph list daemon print-affected sync format format:write migrate generate g start-ci-run fix-ci":
      "bookkeeping",
  };
  return findSubcommand(call, args.operands, subcommands) ?? runOne(call, started.cwd, args);
}

/** Only `record` starts anything; the rest arranges for other machines to share the work. */
export const traceNxCloud = (call: Call): Trace =>
  call.args[0] === "record" ? execute(call, new Arguments(call.args).rest) : listing(call);
