import { isDeepStrictEqual } from "node:util";
import type { ActionWork } from "../ci/pipeline.ts";
import { append } from "../collections.ts";
import { baseName } from "../repo/tree.ts";
import type { Call } from "../trace/call.ts";
import type { Reviser } from "../trace/reviser.ts";
import { factsOf, traceActionAs } from "../trace/tools/actions.ts";
import { asksAboutItself, traceCommand } from "../trace/tools/commands.ts";
import { anyTerm, type Facts, testCondition } from "../trace/tools/conditions.ts";
import { matchTool } from "../trace/tools/lookup.ts";
import { matchesPattern, namesIn } from "../trace/tools/patterns.ts";
import { ToolFacts } from "../trace/tools/tool-facts.ts";
import { activity, type Check, type Trace } from "../trace/trace.ts";
import { resolvePath, WORKSPACE_ROOT } from "../trace/workspace.ts";
import type { ActionProbe, ToolProbe } from "./format.ts";
import type { Probe } from "./load.ts";
import { shapeOf } from "./shape.ts";

/**
 * The one check of a call that tracing knows nothing of. A script or wrapper in which anything else was seen has
 * none, so a probe cannot hide what it starts, nor what it does with their failures.
 */
export function blankOf({ checks, activities }: Trace, { argv }: Call): Check | undefined {
  const [only] = checks;
  if (only?.basis !== "opaque" || only.fate.outcome !== "untraced" || only.fate.doubt.code === "limit")
    return undefined;
  const isAlone = checks.length === 1 && activities.length === 0;
  // A file that is started by its path is traced with its interpreter in front.
  return isAlone && isDeepStrictEqual(only.argv.slice(-argv.length), argv) ? only : undefined;
}

function abstains({ entry }: Probe, facts: Facts, shape: readonly string[]): boolean {
  if (entry.exactly && !isDeepStrictEqual(entry.exactly, shape)) return true;
  if (anyTerm(entry.abstains ?? [], facts).holds !== false) return true;
  const first = entry.switches?.map((each) => testCondition(each, facts)).find(({ holds }) => holds !== false);
  return first !== undefined && first.holds === undefined;
}

function credited(trace: Trace | undefined, probe: Probe): Trace | undefined {
  if (!trace) return undefined;
  const { checks } = trace;
  // What a probe explains must leave a mark, even if it is only a wrapped `echo`.
  const { activities } = checks.length + trace.activities.length > 0 ? trace : activity("bookkeeping", probe.id);
  return {
    ...trace,
    checks: checks.map((check) => ({ probe, ...check })),
    activities: activities.map((item) => ({ ...item, probe: item.probe ?? probe })),
  };
}

interface KnownCommand {
  readonly probe: Probe;
  readonly entry: ToolProbe;
  /** As the probe writes it, which may be with a folder. */
  readonly program: string;
  readonly subcommands: readonly string[];
}

/** A program that is named with a folder is that very file, from the repository's root. */
const isProgram = (call: Call, written: string): boolean =>
  !written.includes("/") || call.resolve(call.argv[0] ?? "") === resolvePath(WORKSPACE_ROOT, written);

function explainCommand(known: readonly KnownCommand[], call: Call): Trace | undefined {
  const { program, args } = call;
  if (known.length === 0 || asksAboutItself(args)) return undefined;
  const shape = shapeOf(call);
  const willing = known.filter((command) => {
    const match = isProgram(call, command.program) ? matchTool(program, args, [command]) : undefined;
    return match && !abstains(command.probe, new ToolFacts(call, command.entry, match.args), shape);
  });
  const match = matchTool(program, args, willing);
  const chosen = willing.find(({ entry }) => entry === match?.entry);
  return chosen && credited(traceCommand(call, match), chosen.probe);
}

interface KnownAction {
  readonly probe: Probe;
  readonly entry: ActionProbe;
  readonly name: string;
}

function explainAction(known: readonly KnownAction[], call: Call, work: ActionWork): Trace | undefined {
  const willing = known.filter(
    ({ name, probe }) => matchesPattern(work.name, name) && !abstains(probe, factsOf(call, work), shapeOf(call, work)),
  );
  const chosen = willing.find(({ name }) => name === work.name) ?? willing[0];
  return chosen && credited(traceActionAs(chosen.entry, call, work), chosen.probe);
}

/** Lets probes explain the commands and actions that tracing does not know. */
export function reviserOf(probes: readonly Probe[]): Reviser {
  const commands = new Map<string, KnownCommand[]>();
  const actions: KnownAction[] = [];
  for (const probe of probes) {
    const { entry } = probe;
    if ("uses" in entry) actions.push(...namesIn(entry.uses).map((name) => ({ probe, entry, name })));
    else
      for (const [program = "", ...subcommands] of namesIn(entry.commands).map((line) => line.split(" ")))
        append(commands, baseName(program), { probe, entry, program, subcommands });
  }
  return (trace, call, work) => {
    if ((work && work.kind !== "action") || !blankOf(trace, call)) return trace;
    return (
      (work ? explainAction(actions, call, work) : explainCommand(commands.get(call.program) ?? [], call)) ?? trace
    );
  };
}
