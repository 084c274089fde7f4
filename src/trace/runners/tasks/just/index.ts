import { parentPath } from "../../../../repo/tree.ts";
import { Arguments } from "../../../arguments.ts";
import type { Call } from "../../../call.ts";
import { activity, allOf, exitsWith, NOTHING, skipping, type Trace, via } from "../../../trace.ts";
import { missingFile, unknownTask } from "../../common/subcommands.ts";
import { acrossAlternatives, type Choose } from "../alternatives.ts";
import { inOrder } from "../commands.ts";
import { JustStops } from "./evaluate.ts";
import { findRecipe, JUSTFILE_NAMES, loadModule } from "./modules.ts";
import { ModuleRun } from "./run.ts";
import type { Dependency, Recipe } from "./syntax.ts";

/** Binding a recipe's parameters and dependencies takes as long as several commands. */
const RECIPE_COST = 8;

const VALUED = `-f --justfile -d --working-directory --shell --shell-arg --color --command-color -E
  --dotenv-path --dotenv-filename --timestamp-format --tempdir --ceiling`.split(/\s+/);
const QUERIES = `-l --list --summary -s --show --dump --json --evaluate --variables --groups -V --version -h
  --help --fmt --init --completions --usage`.split(/\s+/);

interface Request {
  readonly call: Call;
  readonly args: Arguments;
  readonly path: string;
  readonly overrides: ReadonlyMap<string, string>;
}

/** One run of just: each recipe runs at most once with the same arguments. */
class JustRun {
  private readonly modules = new Map<string, ModuleRun>();
  private readonly done = new Set<string>();

  constructor(
    private readonly request: Request,
    private readonly choose: Choose,
  ) {}

  trace(words: readonly string[]): Trace {
    const traces: Trace[] = [];
    let remaining = words;
    do {
      const found = this.find(this.module(this.request.path), remaining);
      if (!found) return allOf([...traces, unknownTask(this.request.call, "recipe", remaining[0] ?? "default")]);
      const { module, recipe, rest } = found;
      const count = recipe.parameters.some(({ isVariadic }) => isVariadic) ? rest.length : recipe.parameters.length;
      traces.push(this.recipe(module, recipe, rest.slice(0, count)));
      remaining = rest.slice(count);
    } while (remaining.length > 0);
    return allOf([...[...this.modules.values()].flatMap((module) => module.backticks), ...traces]);
  }

  private module(path: string): ModuleRun {
    const { call, args, path: rootPath, overrides } = this.request;
    let run = this.modules.get(path);
    if (!run) {
      const isRoot = path === rootPath;
      const cwd = (isRoot ? args.value("-d", "--working-directory") : undefined) ?? parentPath(path);
      const shell = args.value("--shell");
      const shellArgs = args.has("--shell-arg") ? args.values("--shell-arg") : ["-cu"];
      const module = loadModule(call, path);
      const own = { call: call.with({ cwd }), module, overrides: isRoot ? overrides : new Map<string, string>() };
      run = new ModuleRun(
        { ...own, rootPath, invokedIn: call.cwd, choose: this.choose },
        shell === undefined ? undefined : [shell, ...shellArgs],
      );
      this.modules.set(path, run);
    }
    return run;
  }

  /** The recipe that the first words name, as `module::recipe` or `module recipe`, and the words after them. */
  private find(
    run: ModuleRun,
    [first, ...rest]: readonly string[],
  ): { module: ModuleRun; recipe: Recipe; rest: string[] } | undefined {
    const { call, module } = run.around;
    const [name, ...inner] = first === undefined ? [] : (module.aliases.get(first) ?? first).split("::");
    const path = module.submodules.get(name ?? "")?.find((candidate) => call.kind(candidate) === "file");
    if (path !== undefined) return this.find(this.module(path), [...inner, ...rest]);
    const recipe = findRecipe(module, name, call.tracer.os);
    return recipe && { module: run, recipe, rest };
  }

  private recipe(module: ModuleRun, recipe: Recipe, args: readonly string[]): Trace {
    const { call } = this.request;
    const key = [module.around.module.path, recipe.name, ...args].join("\0");
    if (this.done.has(key)) return NOTHING;
    this.done.add(key);
    call.tracer.spend(RECIPE_COST);
    const locals = module.bind(recipe, args);
    const depend = (dependency: Dependency): Trace => {
      if (this.request.args.has("--no-deps")) return NOTHING;
      const found = this.find(module, [dependency.name]);
      if (!found) return unknownTask(call, "recipe", dependency.name);
      return this.recipe(
        found.module,
        found.recipe,
        dependency.args.map((arg) => module.evaluator.value(arg, locals)),
      );
    };
    const stages = [...recipe.before, undefined, ...recipe.after];
    const trace = inOrder(stages, (stage) => (stage ? depend(stage) : module.body(recipe, args, locals)));
    return via(trace, recipe.at, recipe.name);
  }
}

export function traceJust(call: Call): Trace {
  // `--set` takes two values, and means the same as `name=value` before the recipes.
  const setAt = call.args.flatMap((arg, index) => (arg === "--set" ? [index] : []));
  const isSetting = (index: number): boolean => setAt.some((start) => index >= start && index <= start + 2);
  const args = new Arguments(
    call.args.filter((_, index) => !isSetting(index)),
    { valued: VALUED, stopAtOperand: true },
  );
  if (args.has("--fmt") && args.has("--check")) return call.check({ tool: "just", kind: "format" });
  if (args.has(...QUERIES)) return activity("bookkeeping", "just");

  const overrides = new Map(setAt.map((index) => [call.args[index + 1] ?? "", call.args[index + 2] ?? ""]));
  const { words } = args;
  for (let match; (match = /^([\w-]+)=(.*)$/s.exec(words[0] ?? "")); words.shift())
    overrides.set(match[1] ?? "", match[2] ?? "");
  const [, folder, name = ""] = /^(.*)\/(.*)$/s.exec(words[0] ?? "") ?? [];
  if (folder !== undefined) words.splice(0, 1, ...(name === "" ? [] : [name]));

  const given = args.value("-f", "--justfile") ?? call.env.get("JUST_JUSTFILE");
  const path = given === undefined ? call.with({ cwd: folder }).findUp(...JUSTFILE_NAMES) : call.resolve(given);
  if (path === undefined || call.kind(path) !== "file") return missingFile(call, given ?? "justfile");
  const trace = acrossAlternatives((choose) => {
    try {
      return new JustRun({ call, args, path, overrides }, choose).trace(words);
    } catch (error) {
      if (error instanceof JustStops) return exitsWith(1);
      throw error;
    }
  });
  if (!args.has("-n", "--dry-run")) return trace;
  return skipping(trace, { cause: "skipped", at: call.at, detail: "`just --dry-run` does not run recipes" });
}
