import { readCi } from "../ci/index.ts";
import { Repo } from "../repo/repo.ts";
import type { Tree } from "../repo/tree.ts";
import { observe } from "../trace/pipeline/index.ts";
import { byLocation, EdgeIds, outsideEdges, stepEdges } from "./edges.ts";
import { completeFindings } from "./findings.ts";
import { type Edge, type Report, SCHEMA_VERSION } from "./report.ts";
import { FINDERS } from "./rules/index.ts";
import { summarise } from "./summary.ts";

export function auditTree(tree: Tree): Report {
  const repo = new Repo(tree);
  const { pipelines, unread, unsupported, outside } = readCi(repo);
  const observed = observe(repo, pipelines);
  const ids = new EdgeIds();
  const steps = stepEdges(observed.steps, ids);
  const raised = FINDERS.flatMap((find) => find({ repo, steps, observed }));

  const disarmed = new Set(raised.filter(({ disarms }) => disarms).map(({ edge }) => edge));
  const mark = (edge: Edge): Edge =>
    edge.class === "not_a_check" && disarmed.has(edge) ? { ...edge, disarmed: true } : edge;
  const edges = [...steps.map(({ edge }) => mark(edge)), ...outsideEdges(observed.jobs, outside, ids)].sort((a, b) =>
    byLocation(a.location, b.location),
  );
  return {
    schemaVersion: SCHEMA_VERSION,
    summary: summarise(edges, pipelines.length),
    edges,
    findings: completeFindings(raised, repo),
    unread,
    unsupported,
  };
}
