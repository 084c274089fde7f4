import { joinSources, replaceInSource, sliceSource, type Source } from "../../../../repo/source.ts";
import type { Call } from "../../../call.ts";
import { ignoring, type Trace } from "../../../trace.ts";
import { splitWords } from "../../common/words.ts";
import { inSeparateShells, lookedUp, outputOf, runWithShell } from "../commands.ts";
import { Evaluator, type Locals, type Surroundings } from "./evaluate.ts";
import { interpolate, type Recipe } from "./syntax.ts";

const NO_LOCALS: Locals = new Map();

/** Runs the recipes of one module, in its folder and with its settings. */
export class ModuleRun {
  readonly evaluator: Evaluator;
  /** The backticks evaluated so far. A failure in one stops just. */
  readonly backticks: Trace[] = [];
  private readonly call: Call;

  constructor(
    readonly around: Omit<Surroundings, "capture">,
    /** From `--shell`. */
    private readonly givenShell: readonly string[] | undefined,
  ) {
    this.call = around.call;
    this.evaluator = new Evaluator({ ...around, capture: (script, args) => this.capture(script, args) });
    this.call = around.call.with({ cwd: this.setting("working-directory")?.[0] });
    // just evaluates these whether or not a recipe uses them.
    const eager = this.isOn("lazy") ? [] : [...around.module.variables];
    for (const [name, { value }] of eager) if (value.kind === "backtick") this.evaluator.variable(name);
  }

  /** Each parameter's value. */
  bind({ parameters }: Recipe, args: readonly string[]): Locals {
    const locals = new Map<string, string>();
    for (const [index, { name, isVariadic, fallback }] of parameters.entries()) {
      const given = args.slice(index, isVariadic ? undefined : index + 1);
      locals.set(name, given.length === 0 && fallback ? this.evaluator.value(fallback, locals) : given.join(" "));
    }
    return locals;
  }

  body(recipe: Recipe, args: readonly string[], locals: Locals): Trace {
    const { attributes, name } = recipe;
    const attribute = (key: string): string[] =>
      (attributes.get(key) ?? []).map((arg) => this.evaluator.value(arg, locals));
    const cwd = attributes.has("no-cd") ? this.around.invokedIn : attribute("working-directory")[0];
    const call = this.call.with({ cwd, env: this.exported(recipe, locals, attribute("env")) });
    const defaults = [...locals.values()].slice(args.length).filter((value) => value !== "");
    const isPositional = attributes.has("positional-arguments") || this.isOn("positional-arguments");
    const positional = isPositional ? [name, ...args, ...defaults] : undefined;
    const fill = (source: Source): Source =>
      interpolate(source, (expression) => this.evaluator.value(expression, locals));

    const [first] = recipe.lines;
    const shebang = first?.text.startsWith("#!") ? splitWords(fill(first).text.slice(2)) : undefined;
    if (first && (shebang || attributes.has("script"))) {
      const named = attribute("script");
      const command = shebang ?? (named.length > 0 ? named : (this.setting("script-interpreter") ?? ["sh", "-eu"]));
      const whyLenient = `\`${name}\` is a script recipe with no \`set -e\``;
      return runWithShell(call, fill(joinSources(recipe.lines, "\n")), {
        command,
        whyLenient,
        args: positional,
        asFile: true,
      });
    }
    return inSeparateShells(
      this.commands(recipe).map((line) => ({ script: fill(line), written: line.text })),
      ({ script, written }) => {
        const prefix = /^(@-?|-@?)?/.exec(written)?.[0] ?? "";
        const trace = this.shell(call, sliceSource(script, prefix.length), positional);
        if (!prefix.includes("-")) return trace;
        const detail = `the \`-\` before this line of \`${name}\` makes just ignore its failure`;
        return ignoring(trace, { cause: "ignored", at: script.locate(0), detail, remedy: "Remove the `-`." });
      },
    );
  }

  /** A backslash joins a line to the next. */
  private commands({ lines }: Recipe): Source[] {
    const groups: Source[][] = [];
    for (const line of lines) {
      const open = groups.at(-1);
      if (open?.at(-1)?.text.endsWith("\\")) open.push(line);
      else if (!line.text.startsWith("#")) groups.push([line]);
    }
    return groups.map((group) => replaceInSource(joinSources(group, "\n"), /\\\n[ \t]*/g, () => ""));
  }

  private exported({ parameters }: Recipe, locals: Locals, [key, value = ""]: readonly string[]): [string, string][] {
    const isExported = (own: { isExported: boolean }): boolean => own.isExported || this.isOn("export");
    const variables = [...this.around.module.variables].filter(([, own]) => isExported(own));
    return [
      ...variables.map(([name]): [string, string] => [name, this.evaluator.variable(name)]),
      ...parameters.filter(isExported).map(({ name }): [string, string] => [name, locals.get(name) ?? ""]),
      ...(key === undefined ? [] : [[key, value] satisfies [string, string]]),
    ];
  }

  private setting(name: string): string[] | undefined {
    const value = this.around.module.settings.get(name);
    return value && this.evaluator.list(value, NO_LOCALS);
  }

  private isOn(name: string): boolean {
    return this.setting(name)?.[0] === "true";
  }

  private shell(call: Call, script: Source, args: readonly string[] | undefined): Trace {
    const powerShell = this.isOn("windows-powershell") ? ["powershell", "-Command"] : undefined;
    const onWindows = call.tracer.os === "windows" ? (this.setting("windows-shell") ?? powerShell) : undefined;
    const command = this.givenShell ?? onWindows ?? this.setting("shell") ?? ["sh", "-cu"];
    return runWithShell(call, script, {
      command,
      args,
      whyLenient: "just runs each recipe line in a shell without `-e`",
    });
  }

  private capture(script: Source, args: readonly string[] | undefined): string {
    const trace = this.shell(this.call, script, args);
    this.backticks.push(lookedUp(trace));
    return outputOf(trace);
  }
}
