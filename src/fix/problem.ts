import type { TracedStep } from "../audit/edges/steps.ts";
import type { Audit } from "../audit/index.ts";
import type { Finding } from "../audit/report.ts";
import { orUndefined } from "../repo/repo.ts";
import type { Location, Source } from "../repo/source.ts";
import type { Check } from "../trace/trace.ts";
import type { Edit } from "./edit.ts";
import { isSubjectOf } from "./verify.ts";

/** A finding, with what a repairer needs to know of it. */
export interface Problem {
  readonly audit: Audit;
  readonly step: TracedStep;
  readonly message: string;
  /** The checks whose failure is lost. None where the finding is about a summary job. */
  readonly checks: readonly Check[];
  /** The line to mend, and its file. */
  readonly at: Location;
  readonly file: Source;
}

export interface Candidate {
  /** What it does, as a lower-case order with code in backticks. */
  readonly summary: string;
  readonly path: string;
  readonly edits: readonly Edit[];
}

/** Proposes edits, the best first. Whether one works is for the audit to say; that it is harmless is the repairer's care. */
export type Repairer = (problem: Problem) => Candidate[];

export function problemOf(audit: Audit, finding: Finding): Problem | undefined {
  const step = audit.steps.find(({ edge }) => edge.id === finding.edge);
  const file = orUndefined(() => audit.repo.source(finding.location.path));
  if (!step || !file) return undefined;
  const checks = step.edge.checks.flatMap((reported, index) =>
    isSubjectOf(reported, finding) ? (step.sightings[index]?.check ?? []) : [],
  );
  return { audit, step, message: finding.message, checks, at: finding.location, file };
}

/** The same problem, to be mended at another line. */
export function movedTo(problem: Problem, at: Location): Problem[] {
  const file = orUndefined(() => problem.audit.repo.source(at.path));
  return file ? [{ ...problem, at, file }] : [];
}

/** The problem at each line of its file that leads to one of its checks, the innermost first. */
export function atItsChecks(problem: Problem): Problem[] {
  const hops = problem.checks.flatMap(({ chain }) => chain.toReversed()).filter(({ path }) => path === problem.at.path);
  return [...new Map(hops.map((hop) => [hop.line, { ...problem, at: hop }])).values()];
}

/** The candidate that makes these edits to the problem's file, if there are any. */
export const candidate = ({ at }: Problem, summary: string, edits: readonly Edit[] | undefined): Candidate[] =>
  edits?.length ? [{ summary, path: at.path, edits }] : [];
