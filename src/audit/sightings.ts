import { formatLocation } from "../repo/source.ts";
import type { Observation, ObservedStep } from "../trace/pipeline/observation.ts";
import type { Check } from "../trace/trace.ts";
import { display } from "../trace/value.ts";

import { plainLocation } from "./locations.ts";
import type { ReportCheck, RunsOn } from "./report.ts";
import { withoutWorkspace } from "./runtime-text.ts";

/** One check of one step, with every run of the step in which it has this outcome. */
export interface Sighting {
  readonly check: Check;
  readonly seen: Observation[];
  /** The same for a check on all legs, whatever its arguments and outcome there. */
  readonly place: string;
}

export function sightingsOf({ observations }: ObservedStep): Sighting[] {
  const sightings = new Map<string, Sighting>();
  for (const observation of observations) {
    for (const check of observation.checks) {
      const { fate } = check;
      const place = [check.tool, check.kind, ...check.chain.map(formatLocation)].join(" ");
      const key = [place, check.cwd, check.basis, fate.outcome, "loss" in fate ? fate.loss.cause : ""].join("\0");
      const sighting = sightings.get(key);
      if (!sighting) sightings.set(key, { check, seen: [observation], place });
      else if (sighting.seen.at(-1) !== observation) sighting.seen.push(observation);
    }
  }
  return [...sightings.values()];
}

const distinct = <T>(items: readonly T[]): T[] => [...new Set(items)];

function runsOn(seen: readonly Observation[]): RunsOn {
  const open = seen.flatMap(({ run, condition }) => [...run.conditions, condition]);
  const conditions = new Map(
    open.flatMap(({ holds, at, text }) =>
      holds === undefined && at && text ? [[formatLocation(at), { ...plainLocation(at), text }] as const] : [],
    ),
  );
  return {
    events: distinct(seen.map(({ run }) => run.trigger.event)),
    beforeMerge: seen.some(({ run }) => run.trigger.gatesChanges),
    filters: distinct(seen.map(({ run }) => run.trigger)).flatMap(({ event, filters }) =>
      [...(filters ?? [])].map(([name, { patterns }]) => ({ event, name, patterns })),
    ),
    legs: distinct(seen.map(({ run }) => display(run.leg))).filter(Boolean),
    conditions: [...conditions.values()],
  };
}

const MAX_LABEL = 120;

function shorten(text: string): string {
  const line = withoutWorkspace(text).replace(/\s+/g, " ").trim();
  return line.length > MAX_LABEL ? `${line.slice(0, MAX_LABEL - 1)}…` : line;
}

export const reportChain = (check: Check): ReportCheck["chain"] =>
  check.chain.map(({ path, line, label }) => ({ path, line, label: shorten(label) }));

export function reportCheck({ check, seen }: Sighting): ReportCheck {
  const { tool, kind, basis, fate } = check;
  const why =
    fate.outcome === "gates" ? undefined : "loss" in fate ? { ...fate.loss, code: fate.loss.cause } : fate.doubt;
  return {
    tool: display(tool),
    kind,
    basis,
    command: shorten(check.argv.join(" ")),
    folder: withoutWorkspace(check.cwd),
    outcome: fate.outcome,
    chain: reportChain(check),
    reason: why && { code: why.code, detail: withoutWorkspace(why.detail), location: plainLocation(why.at) },
    through: fate.outcome === "gates" && fate.through ? plainLocation(fate.through) : undefined,
    runsOn: runsOn(fate.outcome === "never_runs" ? [] : seen),
  };
}
