import { append } from "../../collections.ts";
import type { Repo } from "../../repo/repo.ts";
import { formatLocation } from "../../repo/source.ts";
import type { Loss } from "../../trace/fate.ts";
import type { JobRun } from "../../trace/pipeline/observation.ts";
import type { Check } from "../../trace/trace.ts";
import { repeats } from "../boundary/inputs.ts";
import { committingRuns, type TracedStep } from "../edges/steps.ts";
import type { Severity } from "../report.ts";
import { reportChain, type Sighting } from "../sightings.ts";
import { code, commandName, listOf } from "../wording.ts";
import { LOSS_RULES } from "./loss-rules.ts";
import type { Finder, Raised } from "./rule.ts";

const PROMISES_CHECK = /test|check|lint|verif|validat|smoke|assert|ensure|health|style|format|fmt/i;
const PROMISES_CHORE =
  /\b(wait|start|launch|serve|install|initiali[sz]e|set ?up|prepare|warm|clean|stop|debug|show|print|dump|list|generate|upload|fix|apply)(s|ing|e|es)?\b/i;

/** Checks whose product the following commands need, so that those fail in their stead. */
const BUILDS = new Set(["compile", "package"]);

/** Keeps the cost linear in a job that runs one tool thousands of times. */
const MAX_COMPARED = 32;

/** The checks that gate, by the run of a job and by the pipeline in which they do. */
class Gates {
  private readonly byRun = new Map<JobRun, { check: Check; order: number }[]>();
  private readonly byTool = new Map<JobRun, Map<string, Check[]>>();
  private readonly keys = new Set<string>();
  private readonly committing: ReadonlySet<JobRun>;

  constructor(steps: readonly TracedStep[]) {
    this.committing = committingRuns(steps);
    for (const { edge, sightings } of steps) {
      if (edge.checks.length === 0) continue;
      for (const { run, order, checks } of new Set(sightings.flatMap(({ seen }) => seen))) {
        for (const check of checks.filter(({ fate }) => fate.outcome === "gates")) {
          append(this.byRun, run, { check, order });
          const tools = this.byTool.get(run) ?? new Map<string, Check[]>();
          this.byTool.set(run, tools);
          for (const key of [check.key, check.tool]) append(tools, key, check);
          this.keys.add(`${run.pipeline.path} ${check.key}`);
        }
      }
    }
  }

  inJob({ seen }: Sighting, test: (other: Check, isLater: boolean) => boolean): boolean {
    return seen.every(({ run, order }) =>
      this.byRun.get(run)?.some((other) => test(other.check, other.order >= order)),
    );
  }

  /** Whether another run of its tool gates on the same things, in every job in which it runs. */
  repeat({ check, seen }: Sighting, repo: Repo): boolean {
    return seen.every(({ run }) => {
      const tools = this.byTool.get(run);
      return (
        tools?.has(check.key) ||
        tools
          ?.get(check.tool)
          ?.slice(0, MAX_COMPARED)
          .some((other) => repeats(repo, other, check))
      );
    });
  }

  /** In a job that commits what its tools change, their complaints are what it is there to mend. */
  commits({ seen }: Sighting): boolean {
    return seen.every(({ run }) => this.committing.has(run));
  }

  inPipeline({ check, seen }: Sighting): boolean {
    return seen.every(({ run }) => this.keys.has(`${run.pipeline.path} ${check.key}`));
  }
}

/** How grave the loss is; undefined where nobody would take the command for a check, or another run of it decides. */
function weigh(sighting: Sighting, loss: Loss, step: TracedStep, gates: Gates, repo: Repo): Severity | undefined {
  const { check, seen, place } = sighting;
  const { cause } = loss;
  if (cause === "after-failure" || check.basis === "model" || check.basis === "author") return undefined;
  const { title } = step.site;
  const looksLikeCheck = PROMISES_CHECK.test(title) && !PROMISES_CHORE.test(title);
  const gatesOnOtherLegs = step.sightings.some(
    (other) =>
      other.place === place && other.check.fate.outcome === "gates" && other.seen.some((each) => !seen.includes(each)),
  );
  const isBesideGate = step.sightings.some((other) => other.check.fate.outcome === "gates");

  if (gatesOnOtherLegs && cause !== "sequence" && cause !== "pipe") return undefined;
  if (
    cause === "tolerated" &&
    isBesideGate &&
    step.sightings.some(
      (other) => other.check.fate.outcome === "gates" && other.seen.every((each) => !seen.includes(each)),
    )
  )
    return undefined;
  if ((check.kind === "lint" || check.kind === "format") && gates.commits(sighting)) return undefined;
  const isRepeatable = cause !== "rewrites" && cause !== "no-input";
  if (isRepeatable && gates.repeat(sighting, repo)) return undefined;
  if (cause === "background" && check.argv.some((arg) => /^(-w|--watch)/.test(arg))) return undefined;
  if (
    BUILDS.has(check.kind) &&
    (cause === "background" ||
      check.argv.includes("-") ||
      gates.inJob(sighting, (other, isLater) => isLater && other.basis !== "relay"))
  )
    return undefined;
  if (check.basis === "run" && (isBesideGate || !looksLikeCheck || cause === "background")) return undefined;
  const hasFailingBranch =
    check.tool === "grep" && ["negation", "or-fallback", "condition", "and-list"].includes(cause);
  const isOnlyATest =
    check.tool === "test" || check.tool === "git" || hasFailingBranch || check.argv.some((arg) => /^-\w*q/.test(arg));
  if (check.basis === "assertion" && !looksLikeCheck && !isOnlyATest) return undefined;
  if (cause === "no-input" && PROMISES_CHORE.test(title)) return undefined;
  if (
    cause === "unreachable" &&
    (check.basis !== "tool" || !looksLikeCheck || BUILDS.has(check.kind) || check.kind === "format")
  )
    return undefined;
  if (
    cause === "rewrites" &&
    gates.inJob(sighting, (other, isLater) =>
      other.tool === check.tool ? other.argv !== check.argv || !looksLikeCheck : isLater && !looksLikeCheck,
    )
  )
    return undefined;

  const isInferred =
    (check.basis !== "tool" && cause !== "negation" && cause !== "http-status") ||
    BUILDS.has(check.kind) ||
    (cause === "rewrites" &&
      (!looksLikeCheck || step.sightings.some((other) => other.check.argv === check.argv && other !== sighting))) ||
    (cause === "wrong-code" && seen.some(({ run }) => run.trigger.event === "pull_request"));
  const meetsChanges = seen.some(({ run }) => run.trigger.gatesChanges);
  return isInferred || !meetsChanges || gatesOnOtherLegs || gates.inPipeline(sighting)
    ? "warning"
    : LOSS_RULES[cause].severity;
}

function describe(sightings: readonly Sighting[], loss: Loss, step: TracedStep): string {
  const tools = [...new Set(sightings.map(({ check }) => code(commandName(check))))];
  const [first] = sightings;
  const isPartial = step.sightings.some(
    ({ place, check, seen }) =>
      place === first?.place && check.fate.outcome === "gates" && seen.some((each) => !first.seen.includes(each)),
  );
  const legs = isPartial
    ? listOf(
        sightings.flatMap(({ seen }) => seen.map(({ run }) => `(${run.leg})`)),
        2,
      )
    : "";
  const isOne = tools.length === 1;
  const verb =
    loss.cause === "rewrites"
      ? `${isOne ? "does" : "do"} not fail on what ${isOne ? "it rewrites" : "they rewrite"}`
      : loss.cause === "no-input"
        ? isOne
          ? "checks nothing"
          : "check nothing"
        : first?.check.fate.outcome === "never_runs"
          ? isOne
            ? "never runs"
            : "never run"
          : "cannot fail the job";
  return `${listOf(tools)} ${verb}${legs && legs !== "()" ? ` on ${legs}` : ""}: ${loss.detail}`;
}

export const findLostChecks: Finder = ({ steps, repo }) => {
  const gates = new Gates(steps);
  return steps.flatMap((step) => {
    const groups = new Map<string, { loss: Loss; severity: Severity; sightings: Sighting[] }>();
    for (const sighting of step.sightings) {
      const { fate } = sighting.check;
      const severity = "loss" in fate ? weigh(sighting, fate.loss, step, gates, repo) : undefined;
      if (!severity || !("loss" in fate)) continue;
      const key = `${fate.loss.cause} ${severity} ${formatLocation(fate.loss.at)}`;
      groups.set(key, { loss: fate.loss, severity, sightings: [...(groups.get(key)?.sightings ?? []), sighting] });
    }
    return [...groups.values()].flatMap(({ loss, severity, sightings }): Raised[] => {
      const [first] = sightings;
      if (!first || loss.cause === "after-failure") return [];
      const message = describe(sightings, loss, step);
      return [
        {
          rule: LOSS_RULES[loss.cause],
          severity,
          message,
          edge: step.edge,
          at: loss.at,
          chain: reportChain(first.check),
          remedy: loss.remedy,
          disarms: true,
        },
      ];
    });
  });
};
