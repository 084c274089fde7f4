import type { Drill } from "../drill/report.ts";
import type { TracedStep } from "./edges/steps.ts";
import { spanHolds } from "./locations.ts";
import type { Proof, ReportCheck } from "./report.ts";

type Evidence = Pick<
  Drill,
  "edge" | "check" | "tool" | "outcome" | "result" | "reason" | "through" | "assumed" | "patch"
>;

/** What the audit reads of a report of `drill`. */
export interface Drilled {
  readonly mode: Proof["mode"];
  readonly drills: readonly Evidence[];
}

function verdictOf(check: ReportCheck, drill: Evidence, steps: readonly TracedStep[]): Proof["verdict"] {
  const { outcome, basis, command } = check;
  const { result, assumed, through } = drill;
  // Branch rules or probes may have changed the verdict that was drilled.
  if (result === "inconclusive" || outcome === "untraced" || outcome !== drill.outcome) return "open";
  if ((result === "caught") === (outcome === "gates")) return assumed ? "open" : "proven";
  // The audit has findings of its own for a summary job with a gap, and knows of a later step that repeats a lost check.
  const isRepeated = steps.some(
    ({ edge }) =>
      through && spanHolds(edge.location, through) && edge.checks.some((other) => other.command === command),
  );
  return basis === "relay" || isRepeated ? "open" : "contradicted";
}

/** Marks each check that was drilled, and its step. */
export function withProofs(steps: readonly TracedStep[], { mode, drills }: Drilled): TracedStep[] {
  const byCheck = new Map(drills.map((drill) => [`${drill.check} ${drill.tool} ${drill.edge}`, drill]));
  return steps.map((step) => {
    const checks = step.edge.checks.map((check, index): ReportCheck => {
      const drill = byCheck.get(`${index} ${check.tool} ${step.edge.id}`);
      if (!drill) return check;
      const { result, reason } = drill;
      const patch = drill.patch?.trimEnd().split(/\r?\n/);
      return { ...check, drill: { verdict: verdictOf(check, drill, steps), mode, result, reason, patch } };
    });
    const drill = (["contradicted", "proven"] as const).find((verdict) =>
      checks.some((check) => check.drill?.verdict === verdict),
    );
    return { ...step, edge: { ...step.edge, drill, checks } };
  });
}
