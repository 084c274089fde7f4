import type { Edge, EdgeClass, EdgeKind, ReportCheck } from "../../../audit/report.ts";
import type { Look } from "../parts.tsx";

/** An edge's class, with the disarmed set apart from the steps that were never meant to check. */
export type Standing = EdgeClass | "disarmed";

export const standingOf = (edge: Edge): Standing => (edge.disarmed ? "disarmed" : edge.class);

/** The most troubling first. */
export const STANDINGS: readonly Standing[] = ["disarmed", "self_referential", "unknown", "anchored", "not_a_check"];

export const STANDING_LOOKS: Record<Standing, Look & { readonly meaning: string }> = {
  anchored: {
    label: "anchored",
    tone: "good",
    icon: "ground",
    meaning: "A defect can turn it red, and a tool or an outside party decides.",
  },
  disarmed: {
    label: "disarmed",
    tone: "bad",
    icon: "cross",
    meaning: "Not a check, because its failures are lost or it never runs.",
  },
  self_referential: {
    label: "self-referential",
    tone: "odd",
    icon: "loop",
    meaning: "The verdict comes from a language model, or from the author of the change.",
  },
  unknown: {
    label: "unknown",
    tone: "warn",
    icon: "question",
    meaning: "It may be a check, and what decides could not be traced.",
  },
  not_a_check: {
    label: "not a check",
    tone: "plain",
    icon: "dash",
    meaning: "Provisioning, publishing or the like: it verifies nothing.",
  },
};

const OUTCOME_LOOKS: Record<ReportCheck["outcome"], Look> = {
  gates: { label: "gates", tone: "good", icon: "tick" },
  lost: { label: "lost", tone: "bad", icon: "cross" },
  never_runs: { label: "never runs", tone: "bad", icon: "cross" },
  untraced: { label: "untraced", tone: "warn", icon: "question" },
};

export const PROOF_LOOKS: Record<NonNullable<Edge["drill"]>, Look> = {
  proven: { label: "proven", tone: "good", icon: "tick" },
  contradicted: { label: "contradicted", tone: "bad", icon: "error" },
};

const OWN_VERDICTS: readonly ReportCheck["basis"][] = ["model", "author", "rerecorded"];

/** A check that is kept for when the job has already failed is no fault, and one that gates on its own word no comfort. */
export function outcomeLook({ outcome, basis, reason }: ReportCheck): Look {
  if (reason?.code === "after-failure") return { label: "after a failure", tone: "plain", icon: "dash" };
  const look = OUTCOME_LOOKS[outcome];
  return outcome === "gates" && OWN_VERDICTS.includes(basis) ? { ...look, tone: "odd" } : look;
}

const TONES_BY_CONCERN: readonly Look["tone"][] = ["bad", "odd", "warn", "good", "plain"];

const calm = (check: ReportCheck): number => TONES_BY_CONCERN.indexOf(outcomeLook(check).tone);

export const brokenFirst = (checks: readonly ReportCheck[]): ReportCheck[] =>
  checks.toSorted((a, b) => calm(a) - calm(b));

export const KIND_LABELS: Record<EdgeKind, string> = {
  ci_step: "step",
  ci_job: "outside job",
  tool_config: "tool configuration",
  script: "script",
  review_gate: "review gate",
  deploy_gate: "deploy gate",
};
