import type { Edge, Report, ReportCheck } from "../audit/report.ts";
import { KIND_NAMES } from "../audit/wording.ts";
import type { Location } from "../repo/source.ts";

/** One kind of thing that a green run proves. */
export interface Meaning {
  readonly kind: string;
  readonly tools: readonly string[];
  /** The steps where it starts. */
  readonly starts: readonly Location[];
  /** The events that run it, where no change meets it before a merge. */
  readonly onlyOn: readonly string[] | undefined;
}

const isEvidence = ({ outcome, basis }: ReportCheck): boolean =>
  outcome === "gates" && ["tool", "assertion", "run"].includes(basis);

export function greenMeans(report: Report): Meaning[] {
  const proofs = report.edges
    .filter(({ kind }) => kind === "ci_step")
    .flatMap((edge) => edge.checks.filter(isEvidence).map((check): [Edge, ReportCheck] => [edge, check]));
  return Object.entries(KIND_NAMES).flatMap(([kind, name]) => {
    const ofKind = proofs.filter(([, check]) => check.kind === kind);
    const beforeMerge = ofKind.filter(([, check]) => check.runsOn.beforeMerge);
    const shown = beforeMerge.length > 0 ? beforeMerge : ofKind;
    if (shown.length === 0) return [];
    return {
      kind: name,
      tools: [...new Set(shown.map(([, check]) => check.tool))],
      starts: [...new Set(shown.map(([edge]) => edge.location))],
      onlyOn: beforeMerge.length > 0 ? undefined : [...new Set(ofKind.flatMap(([, check]) => check.runsOn.events))],
    };
  });
}
