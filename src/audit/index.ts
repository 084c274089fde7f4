import { readCi } from "../ci/index.ts";
import { Repo } from "../repo/repo.ts";
import type { Tree } from "../repo/tree.ts";
import { observe, type Observed } from "../trace/pipeline/index.ts";
import { type Reviser, setReviser } from "../trace/reviser.ts";
import { Boundary } from "./boundary/index.ts";
import { configEdges } from "./edges/configs.ts";
import { deployEdges, outsideEdges, reviewEdges } from "./edges/gates.ts";
import { Ids } from "./edges/ids.ts";
import { scriptEdges } from "./edges/scripts.ts";
import { stepEdges, type TracedStep } from "./edges/steps.ts";
import { completeFindings } from "./findings.ts";
import { byLocation } from "./locations.ts";
import { isRequired, type MergeRules } from "./merge-rules.ts";
import { overviewOf } from "./overview.ts";
import { describePipelines } from "./pipelines.ts";
import { type Drilled, withProofs } from "./proofs.ts";
import { type Edge, type Report, SCHEMA_VERSION } from "./report.ts";
import { withRoutes } from "./routes.ts";
import { BOUNDARY_FINDERS, FALSE_GREEN_FINDERS } from "./rules/index.ts";
import { blocksMerge } from "./rules/required.ts";
import { summarise } from "./summary.ts";
import { applyWaivers } from "./waivers/apply.ts";

export interface AuditSettings {
  readonly mergeRules?: MergeRules;
  /** The date against which waivers expire, as 2030-12-31. */
  readonly today?: string;
  /** Leaves out what does not bear on the checks that CI runs: other edges, gaps, bypasses and waivers. */
  readonly checksOnly?: boolean;
  /** Probes, or another source of what the catalogue does not know. */
  readonly reviser?: Reviser;
  /** The results of drills on this very tree. */
  readonly drills?: Drilled;
}

export const currentDate = (): string => new Date().toISOString().slice(0, 10);

/** A report, with what it was made from. */
export interface Audit {
  readonly report: Report;
  readonly repo: Repo;
  readonly steps: readonly TracedStep[];
  readonly jobs: Observed["jobs"];
  readonly relays: Observed["relays"];
}

export function examine(tree: Tree, settings: AuditSettings = {}): Audit {
  const { mergeRules, today = currentDate(), checksOnly, reviser, drills } = settings;
  const repo = new Repo(tree);
  if (reviser) setReviser(repo, reviser);
  const { pipelines, unread, unsupported, outside } = readCi(repo);
  const observed = observe(repo, pipelines, (statusName) => isRequired(mergeRules, statusName));
  const ids = new Ids();
  const boundary = new Boundary(repo);
  const traced = stepEdges(observed.steps, boundary, ids);
  const steps = drills ? withProofs(traced, drills) : traced;
  const gates = [...outsideEdges(observed.jobs, outside, ids), ...deployEdges(observed.jobs, ids)];
  // Without CI there is nothing to set the repository's other files against.
  const others =
    pipelines.length === 0 || checksOnly
      ? []
      : [
          ...configEdges(repo, steps, ids),
          ...scriptEdges(repo, steps, ids),
          ...reviewEdges(repo, boundary.owners, mergeRules, ids),
        ];
  const raised = [...FALSE_GREEN_FINDERS, ...(checksOnly ? [] : BOUNDARY_FINDERS)].flatMap((find) =>
    find({ repo, steps, edges: [...steps.map(({ edge }) => edge), ...gates, ...others], observed, mergeRules }),
  );

  const disarmed = new Set(raised.filter(({ disarms }) => disarms).map(({ edge }) => edge));
  const complete = (step: TracedStep): Edge => ({
    ...step.edge,
    disarmed: (step.edge.class === "not_a_check" && disarmed.has(step.edge)) || undefined,
    required: mergeRules && blocksMerge(step, mergeRules, observed),
  });
  const edges = withRoutes(
    [...steps.map(complete), ...gates, ...others].sort((a, b) => byLocation(a.location, b.location)),
  );
  const all = completeFindings(raised, repo);
  const { findings, waivers } = checksOnly ? { findings: all, waivers: [] } : applyWaivers(repo, all, edges, today);
  const report: Report = {
    schemaVersion: SCHEMA_VERSION,
    summary: {
      ...summarise(edges),
      pipelines: pipelines.length,
      waived: all.length - findings.length,
      mergeRules: mergeRules ? "known" : "unknown",
    },
    overview: overviewOf(steps, findings),
    pipelines: describePipelines(pipelines, steps, gates),
    edges,
    findings,
    waivers,
    unread,
    unsupported,
  };
  return { report, repo, steps, jobs: observed.jobs, relays: observed.relays };
}

export const auditTree = (tree: Tree, settings?: AuditSettings): Report => examine(tree, settings).report;
