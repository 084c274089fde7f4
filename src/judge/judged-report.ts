import { distinctLocations, plainLocation } from "../audit/locations.ts";
import type { Edge, Report } from "../audit/report.ts";
import { summarise } from "../audit/summary.ts";
import { clip } from "../report/terminal.ts";
import { isLost } from "./inquiry.ts";
import type { Cost } from "./model.ts";
import type { Ruling } from "./rulings.ts";
import { ACTOR_CAN_WRITE, type Answer } from "./scrutiny.ts";
import { PLAIN_ROLES, type Verdict } from "./verdict.ts";

const MAX_ARGUMENT = 800;
const MAX_PRODUCER = 200;
const MAX_EVIDENCE = 12;

export const oneLine = (text: string, most = MAX_ARGUMENT): string => clip(text.replaceAll(/\s+/g, " ").trim(), most);

export const decisionIn = (answer: Answer): Verdict | undefined =>
  "verdict" in answer && answer.verdict.class !== "unknown" ? answer.verdict : undefined;

export const whyOpen = (answer: Answer): string =>
  "fault" in answer ? answer.fault : `the model cannot tell: ${oneLine(answer.verdict.argument)}`;

/** Its checks stay as they were traced. */
function judgedEdge({ question: { edge, atBest }, model = "" }: Ruling, verdict: Verdict): Edge {
  // Calling a lost check no check must not take it out of the ratio.
  const isPlumbing = PLAIN_ROLES.some((role) => role === verdict.kind);
  const holdsCheck = edge.checks.some(({ basis }) => basis !== "opaque") || (atBest.some(isLost) && !isPlumbing);
  const disarmed = (verdict.class === "not_a_check" && holdsCheck) || undefined;
  return {
    ...edge,
    class: verdict.class,
    producer: oneLine(verdict.producer, MAX_PRODUCER),
    actorCanWrite: ACTOR_CAN_WRITE[verdict.class],
    argument: oneLine(verdict.argument),
    evidence: distinctLocations(verdict.evidence).slice(0, MAX_EVIDENCE),
    confidence: verdict.confidence,
    decidedBy: "judge",
    judge: { model, before: { class: edge.class, argument: edge.argument } },
    disarmed,
    route: disarmed || verdict.class === "self_referential" ? edge.route : undefined,
  };
}

/** The report with the verdicts in its edges and counts. Findings and the overview rest on tracing alone. */
export function withRulings(report: Report, rulings: readonly Ruling[], cost: Cost): Report {
  const judged = new Map(
    rulings.flatMap((ruling) => {
      const verdict = decisionIn(ruling.answer);
      return verdict ? [[ruling.question.edge.id, judgedEdge(ruling, verdict)] as const] : [];
    }),
  );
  const edges = report.edges.map((edge) => judged.get(edge.id) ?? edge);
  const summary = { ...report.summary, ...summarise(edges), traced: report.summary.traced };
  const undecided = rulings
    .filter(({ question }) => !judged.has(question.edge.id))
    .map(({ question: { edge }, answer }) => ({
      edge: edge.id,
      location: plainLocation(edge.location),
      reason: whyOpen(answer),
    }));
  const judge = {
    models: [...new Set(rulings.flatMap(({ model }) => model ?? []))],
    asked: rulings.length,
    decided: judged.size,
    cached: rulings.filter(({ isCached }) => isCached).length,
    undecided,
    groundingRatio: { withJudge: summary.groundingRatio, withoutJudge: report.summary.groundingRatio },
    ...cost,
  };
  return { ...report, summary, edges, judge };
}
