import type { OutsidePart } from "../../ci/pipeline.ts";
import type { Repo } from "../../repo/repo.ts";
import type { ObservedJob } from "../../trace/pipeline/index.ts";
import type { CodeOwners } from "../boundary/codeowners.ts";
import { plainLocation, wholeFile } from "../locations.ts";
import type { MergeRules } from "../merge-rules.ts";
import type { Edge } from "../report.ts";
import { code } from "../wording.ts";
import type { Ids } from "./ids.ts";

/* Edges whose verdict is given outside the repository's files. */

export const unknownEdge = (
  edge: Pick<Edge, "id" | "kind" | "location" | "title" | "job" | "producer" | "argument">,
): Edge => ({
  ...edge,
  class: "unknown",
  actorCanWrite: null,
  confidence: 0.5,
  evidence: [plainLocation(edge.location)],
  decidedBy: "trace",
  checks: [],
});

/** Jobs and includes whose steps are written in another repository. */
export function outsideEdges(jobs: readonly ObservedJob[], parts: readonly OutsidePart[], ids: Ids): Edge[] {
  const calls = jobs.flatMap(({ job }) =>
    job.callsOutside === undefined
      ? []
      : { at: job.at, endLine: job.endLine, job: job.id, title: job.name, name: job.callsOutside },
  );
  return [...calls, ...parts].map(({ at, endLine, job, title, name }) =>
    unknownEdge({
      id: ids.forEdge(at.path, job),
      kind: "ci_job",
      location: { ...plainLocation(at), endLine },
      title,
      job,
      producer: `not established (${code(name)})`,
      argument: `It calls ${code(name)}, which cannot be read from this repository.`,
    }),
  );
}

export const deployEdges = (jobs: readonly ObservedJob[], ids: Ids): Edge[] =>
  jobs.flatMap(({ job: { id, environment } }) =>
    environment
      ? unknownEdge({
          id: ids.forEdge(environment.at.path, id, "environment"),
          kind: "deploy_gate",
          location: { ...plainLocation(environment.at), endLine: environment.at.line },
          title: `environment ${environment.name}`,
          job: id,
          producer: `the protection rules of the environment ${code(environment.name)}`,
          argument: `Job ${code(id)} waits for the environment ${code(environment.name)}. Whether that needs an approval is set outside the repository.`,
        })
      : [],
  );

export function reviewEdges(
  repo: Repo,
  owners: CodeOwners | undefined,
  rules: MergeRules | undefined,
  ids: Ids,
): Edge[] {
  if (!owners) return [];
  const edge = unknownEdge({
    id: ids.forEdge(owners.path, "owners"),
    kind: "review_gate",
    location: wholeFile(repo, owners.path),
    title: "CODEOWNERS",
    producer: "the owners' review, if branch rules require it",
    argument:
      "CODEOWNERS only asks for a review. Whether one is required is set in the branch rules, which were not given.",
  });
  if (!rules) return [edge];
  const decided: Partial<Edge> = rules.requiresOwnerReview
    ? {
        class: "anchored",
        actorCanWrite: false,
        producer: "a code owner's approval",
        argument: "The branch rules require an owner's approval, and an author cannot approve their own change.",
      }
    : {
        class: "not_a_check",
        producer: "a request for review",
        argument: "The branch rules do not require an owner's approval, so CODEOWNERS only asks for one.",
      };
  return [{ ...edge, ...decided, confidence: 0.9 }];
}
