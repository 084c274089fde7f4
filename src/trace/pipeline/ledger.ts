import { append } from "../../collections.ts";
import type { Decision, Step, StepSite } from "../../ci/pipeline.ts";
import { formatLocation, type Location } from "../../repo/source.ts";
import type { Check, Trace } from "../trace.ts";
import type { JobRun, ObservedStep } from "./observation.ts";
import { type Skip, traceSkipped } from "./skips.ts";

const holds = (site: StepSite, at: Location | undefined): boolean =>
  at?.path === site.at.path && at.line >= site.at.line && at.line <= site.endLine;

/** Collects what each written step was seen to do, over all triggers, legs and callers. */
export class Ledger {
  private readonly steps = new Map<string, ObservedStep>();
  /** For the steps that no run has reached so far: how to trace them all the same. */
  private readonly fallbacks = new Map<ObservedStep, Skip[]>();
  private readonly afterwards: (() => void)[] = [];

  record(step: Step, run: JobRun, order: number, condition: Decision, trace: Trace): void {
    const { sites } = step;
    const ownerOf = (at: Location | undefined): StepSite | undefined =>
      (sites.length === 1 ? undefined : sites.find((site) => holds(site, at))) ?? sites.at(-1);
    for (const site of sites) {
      const isOwn = (check: Check): boolean => ownerOf(check.chain[0]) === site;
      const entry = this.entry(site);
      const activities = trace.activities.filter(({ at }) => ownerOf(at) === site);
      entry.observations.push({ run, order, condition, checks: trace.checks.filter(isOwn), activities });

      const { unreached } = trace;
      if (!unreached || trace.checks.length > 0) continue;
      this.afterwards.push(() => {
        if (entry.observations.some(({ checks }) => checks.length > 0)) return;
        const checks = unreached.flatMap((find) => find()).filter(isOwn);
        if (checks.length > 0) entry.observations.push({ run, order, condition, checks, activities });
      });
    }
  }

  /** Notes a step that this run skips, to be traced at the end if every other run has skipped it too. */
  skip(step: Step, skip: Skip): void {
    for (const site of step.sites) append(this.fallbacks, this.entry(site), skip);
  }

  /** Adds a check that only shows when something else fails. */
  add(site: StepSite, run: JobRun, check: Check): void {
    this.afterwards.push(() => {
      const { observations } = this.entry(site);
      if (
        observations.some(({ checks }) =>
          checks.some(({ basis, fate }) => basis === "relay" && fate.outcome === "gates"),
        )
      )
        return;
      observations.push({ run, order: Infinity, condition: { holds: true }, checks: [check], activities: [] });
    });
  }

  close(): ObservedStep[] {
    for (const [entry, skips] of this.fallbacks) if (entry.observations.length === 0) traceSkipped(skips);
    for (const finish of this.afterwards) finish();
    return [...this.steps.values()];
  }

  private entry(site: StepSite): ObservedStep {
    // Steps in flow style may share a line.
    const key = `${formatLocation(site.at)} ${site.title}`;
    let entry = this.steps.get(key);
    if (!entry) this.steps.set(key, (entry = { site, observations: [] }));
    return entry;
  }
}
