import type { Audit } from "../audit/index.ts";
import type { Edge, Finding, ReportCheck } from "../audit/report.ts";
import { LOSS_RULES } from "../audit/rules/loss-rules.ts";
import { sameLocation } from "../repo/source.ts";
import type { Succession } from "./draft.ts";

const edgeOf = ({ report }: Audit, finding: Finding): Edge | undefined =>
  report.edges.find(({ id }) => id === finding.edge);

const hasCauseOf = ({ reason }: ReportCheck, { rule }: Finding): boolean =>
  Object.entries(LOSS_RULES).some(([cause, { id }]) => id === rule && cause === reason?.code);

/** Whether this is one of the checks whose failure the finding says is lost. */
export const isSubjectOf = (check: ReportCheck, finding: Finding): boolean =>
  check.reason !== undefined && hasCauseOf(check, finding) && sameLocation(check.reason.location, finding.location);

const countChecks = (edge: Edge | undefined, test: (check: ReportCheck) => boolean): number =>
  edge?.checks.filter(test).length ?? 0;

const isUntraced = ({ outcome }: ReportCheck): boolean => outcome === "untraced";

function isWorse(old: Edge, edge: Edge | undefined): boolean {
  const gatesLess = ({ tool, kind }: ReportCheck): boolean => {
    const gates = (check: ReportCheck): boolean =>
      check.tool === tool && check.kind === kind && check.outcome === "gates";
    return countChecks(edge, gates) < countChecks(old, gates);
  };
  return (
    (edge?.class === "unknown" && old.class !== "unknown") ||
    countChecks(edge, isUntraced) > countChecks(old, isUntraced) ||
    old.checks.some(gatesLess)
  );
}

const usedWaivers = ({ report }: Audit): number => report.waivers.filter(({ state }) => state === "used").length;

/** Whether something stops gating, becomes unknown or unread, or loses the finding that was waived for it. */
export function doesHarm(succession: Succession): boolean {
  const { before, after } = succession;
  return (
    after.report.unread.length > before.report.unread.length ||
    after.report.summary.unknown > before.report.summary.unknown ||
    usedWaivers(after) < usedWaivers(before) ||
    before.steps.some(({ edge }) => edge.checks.length > 0 && isWorse(edge, succession.edge(edge)))
  );
}

/** Whether an edit got anywhere: the finding is gone or, as it may speak of several checks or jobs, smaller. */
export function makesProgress(succession: Succession, finding: Finding): boolean {
  const rest = succession.finding(finding);
  const old = edgeOf(succession.before, finding);
  if (!old?.checks.some((check) => isSubjectOf(check, finding))) return rest?.message !== finding.message;
  const isLostSo = (check: ReportCheck): boolean => hasCauseOf(check, finding);
  return countChecks(succession.edge(old), isLostSo) < countChecks(old, isLostSo);
}

/** What is left of the finding, and the findings that are new. Notes come with any check that gates, and pass. */
export function outstanding(succession: Succession, finding: Finding): Finding[] {
  const others = succession.before.report.findings.filter((other) => other !== finding);
  const known = new Set(others.map((other) => succession.finding(other)));
  return succession.after.report.findings.filter((each) => !known.has(each) && each.severity !== "note");
}

/** A finding also goes when its check does. This tells a repair from that. */
export function nowGates(succession: Succession, finding: Finding): boolean {
  const old = edgeOf(succession.before, finding);
  const edge = old && succession.edge(old);
  if (!old || !edge) return false;
  const gating = edge.checks.filter(({ outcome }) => outcome === "gates");
  const isNewDriftCheck = ({ kind }: ReportCheck): boolean =>
    kind === "drift" && finding.rule === LOSS_RULES.rewrites.id;
  const isFailing = (check: ReportCheck): boolean => check.outcome !== "gates";
  return (
    gating.some(isNewDriftCheck) ||
    old.checks
      .filter((check) => isSubjectOf(check, finding))
      .every(({ tool }) => {
        const stillLost = (check: ReportCheck): boolean => check.tool === tool && isFailing(check);
        return (
          gating.some((check) => check.tool === tool) && countChecks(edge, stillLost) < countChecks(old, stillLost)
        );
      })
  );
}
