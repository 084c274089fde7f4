import type { ActionWork, Leg, ScriptWork } from "../../ci/pipeline.ts";
import { formatLocation } from "../../repo/source.ts";
import type { Env } from "../call.ts";
import type { Trace } from "../trace.ts";
import { StepTracer } from "../tracer.ts";
import type { Workspace } from "../workspace.ts";
import { ANY_NAME } from "../writes.ts";

const envTexts = new WeakMap<Env, string>();

function envText(env: Env): string {
  let text = envTexts.get(env);
  if (text === undefined) envTexts.set(env, (text = [...env].join("\0")));
  return text;
}

function identify(work: ScriptWork | ActionWork, leg: Leg): string {
  const own =
    work.kind === "script"
      ? [formatLocation(work.script.locate(0)), work.script.text, ...Object.values(work.interpreter)]
      : [formatLocation(work.at), ...[...work.inputs.values()].map((input) => input.text)];
  return [leg.os, work.cwd, envText(work.env), ...own].join("\0");
}

/**
 * A job's machine between two steps. Legs and triggers that have done the same things so far share one, so a step
 * that is the same for all of them is traced once.
 */
export class Machine {
  private readonly traced = new Map<string, { trace: Trace; after: Machine }>();
  private readonly successors = new Map<string, Machine>();

  constructor(private readonly workspace: Workspace) {}

  perform(work: ScriptWork | ActionWork, leg: Leg): { trace: Trace; after: Machine } {
    const key = identify(work, leg);
    let result = this.traced.get(key);
    if (!result) {
      const workspace = this.workspace.copy();
      const trace = new StepTracer(workspace, leg.os, (name) => work.env.has(ANY_NAME) || leg.mayBeSet(name)).trace(
        work,
      );
      const { news } = workspace;
      const after = news === "" ? this : (this.successors.get(news) ?? new Machine(workspace));
      this.successors.set(news, after);
      this.traced.set(key, (result = { trace, after }));
    }
    return result;
  }

  get files(): Workspace {
    return this.workspace;
  }
}
