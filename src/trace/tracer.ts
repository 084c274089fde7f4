import type { ActionWork, ScriptWork } from "../ci/pipeline.ts";
import { UnreadableFile } from "../repo/errors.ts";
import { MAX_CALL_DEPTH } from "../repo/limits.ts";
import { formatLocation, type Source } from "../repo/source.ts";
import { Budget, BudgetSpent, tooLarge } from "./budget.ts";
import { Call, type Env, type Os, type ShellOptions, type Tracer } from "./call.ts";
import { dispatch } from "./dispatch.ts";
import defer * as cmd from "./cmd/index.ts";
import defer * as powerShell from "./powershell/index.ts";
import { revised } from "./reviser.ts";
import { traceShell } from "./shell/index.ts";
import { traceAction } from "./tools/index.ts";
import { mapChecks, type Trace, via } from "./trace.ts";
import { display, isKnown } from "./value.ts";
import { resolvePath, type Workspace, WORKSPACE_ROOT } from "./workspace.ts";

/** These hold only until the next program runs, which may change files anew. */
const HIDES_CHANGES = ["staged", "reverted"] as const;

/** Traces one step, and remembers what each call in it does so that a script called twice is read once. */
export class StepTracer implements Tracer {
  private readonly budget = new Budget();
  private readonly active = new Set<string>();
  private readonly memo = new Map<string, Trace>();
  private readonly envIds = new Map<Env | string, number>();

  constructor(
    readonly workspace: Workspace,
    readonly os: Os | undefined,
    readonly mayBeSet: (name: string) => boolean,
  ) {}

  trace(work: ScriptWork | ActionWork): Trace {
    const at = work.kind === "script" ? work.script.locate(0) : work.at;
    const name = work.kind === "script" ? "script" : work.name;
    const call = new Call(this, [name], resolvePath(WORKSPACE_ROOT, work.cwd), work.env, at);
    const refuse = (trace: Trace): Trace => via(trace, at, name);
    try {
      return work.kind === "script"
        ? revised(this.script(call, work), call, work)
        : via(this.action(call, work), at, name);
    } catch (error) {
      if (error instanceof UnreadableFile) return refuse(call.unknown("unreadable-file", error.message));
      if (error instanceof BudgetSpent) return refuse(tooLarge(call));
      if (error instanceof RangeError) return refuse(call.unknown("limit", "it is nested too deep to follow"));
      throw error;
    }
  }

  spend(units = 1): void {
    this.budget.spend(units);
  }

  run(call: Call): Trace {
    this.spend();
    const identity = [
      formatLocation(call.at),
      call.cwd,
      this.envId(call.env),
      call.stdin?.redirectedFrom,
      call.stdin?.text,
      ...call.argv,
    ].join("\0");
    const key = `${this.workspace.version}\0${identity}`;
    let trace = this.memo.get(key);
    if (!trace) {
      trace = via(this.start(call, identity), call.at, display(call.argv.join(" ")));
      this.memo.set(key, trace);
    }
    return trace;
  }

  shell(call: Call, script: Source, options: ShellOptions): Trace {
    return traceShell(call, script, options);
  }

  private start(call: Call, identity: string): Trace {
    if (this.active.has(identity)) return call.unknown("limit", `\`${call.program}\` calls itself without end`);
    if (this.active.size >= MAX_CALL_DEPTH) return call.unknown("limit", `calls go over ${MAX_CALL_DEPTH} deep`);
    this.active.add(identity);
    try {
      const hidden = call.program === "git" ? [] : HIDES_CHANGES.filter((fact) => this.workspace.since(fact));
      const trace = revised(this.budget.within(call, dispatch), call);
      for (const fact of hidden) this.workspace.forget(fact);
      this.noteEffects(call, trace);
      return this.workspace.since("restored") ? this.markRestored(call, trace) : trace;
    } catch (error) {
      if (error instanceof UnreadableFile) return call.unknown("unreadable-file", error.message);
      throw error;
    } finally {
      this.active.delete(identity);
    }
  }

  private script(call: Call, { script, interpreter }: ScriptWork): Trace {
    switch (interpreter.language) {
      case "shell":
        return traceShell(call, script, interpreter);
      case "powershell":
        return powerShell.tracePowerShell(call, script, interpreter);
      case "cmd":
        return cmd.traceCmd(call, script);
      case "other":
        return call.run(interpreter.argv, { stdin: script });
    }
  }

  private action(call: Call, work: ActionWork): Trace {
    const catalogued =
      traceAction(call, work) ?? call.unknown("unknown-action", `\`${work.name}\` is not in the catalogue`, work.name);
    const trace = revised(catalogued, call, work);
    this.noteEffects(call, trace);
    return trace;
  }

  private markRestored(call: Call, trace: Trace): Trace {
    const script = call.argv.slice(0, 3).find((arg) => call.kind(arg) === "file");
    for (
      let path = call.resolve(script ?? ".");
      path.length > WORKSPACE_ROOT.length && script && isKnown(path);
      path = resolvePath(path, "..")
    ) {
      const restoredAt = this.workspace.since(`restored ${path}`);
      if (restoredAt) return mapChecks(trace, (check) => ({ ...check, restoredAt }));
    }
    return trace;
  }

  private noteEffects({ at }: Call, { checks }: Trace): void {
    for (const { basis, kind } of checks) {
      if (basis === "model" && kind === "review") this.workspace.learn("model-ran", at);
      if (kind === "compile" || kind === "package" || kind === "docs" || kind === "smoke")
        this.workspace.learn("built", at);
      if (basis !== "assertion") this.workspace.learn("generated", at);
    }
  }

  private envId(env: Env): number {
    let id = this.envIds.get(env);
    if (id === undefined) {
      const content = [...env].join("\0");
      id = this.envIds.get(content) ?? this.envIds.size;
      this.envIds.set(content, id).set(env, id);
    }
    return id;
  }
}
