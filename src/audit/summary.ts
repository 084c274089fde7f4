import type { Edge, Summary } from "./report.ts";

export function summarise(edges: readonly Edge[]): Omit<Summary, "pipelines" | "waived" | "mergeRules"> {
  const steps = edges.filter(({ kind }) => kind === "ci_step");
  const counted = edges.filter(({ kind, relay }) => kind !== "tool_config" && !relay);
  const number = (test: (edge: Edge) => boolean): number => counted.filter(test).length;
  const anchored = number((edge) => edge.class === "anchored");
  const selfReferential = number((edge) => edge.class === "self_referential");
  const unknown = number((edge) => edge.class === "unknown");
  const disarmed = number((edge) => edge.disarmed === true);
  const total = anchored + selfReferential + unknown + disarmed;
  return {
    steps: steps.length,
    traced: steps.filter((edge) => edge.class !== "unknown").length,
    anchored,
    selfReferential,
    unknown,
    disarmed,
    groundingRatio: total === 0 ? null : Math.round((anchored / total) * 1000) / 1000,
  };
}
