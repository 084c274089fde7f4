import type { Edge, ReportCheck } from "./report.ts";
import { code, KIND_NAMES, shortLocation } from "./wording.ts";

/** The kinds of check that can stand in for one of another kind. */
const STANDS_IN: Partial<Record<ReportCheck["kind"], readonly ReportCheck["kind"][]>> = {
  review: ["test", "types", "lint"],
  assertion: ["test"],
  smoke: ["test"],
  drift: ["test"],
  compile: ["test", "types"],
};

/** Gives each ungrounded edge an anchored one that could carry it, or null. No class changes. */
export function withRoutes(edges: readonly Edge[]): Edge[] {
  const carriers = new Map<string, { edge: Edge; check: ReportCheck }>();
  for (const edge of edges.filter((each) => each.class === "anchored" && !each.relay)) {
    for (const check of edge.checks.filter(({ outcome, basis }) => outcome === "gates" && basis === "tool")) {
      for (const key of [`${check.tool} ${check.kind}`, check.kind]) {
        const held = carriers.get(key);
        if (!held || (check.runsOn.beforeMerge && !held.check.runsOn.beforeMerge)) carriers.set(key, { edge, check });
      }
    }
  }
  return edges.map((edge) => {
    if (
      edge.kind === "tool_config" ||
      !(edge.disarmed || edge.class === "unknown" || edge.class === "self_referential")
    )
      return edge;
    const keys = [
      ...edge.checks.map(({ tool, kind }) => `${tool} ${kind}`),
      ...edge.checks.flatMap(({ kind }) => [kind, ...(STANDS_IN[kind] ?? [])]),
    ];
    const carrier = keys.map((key) => carriers.get(key)).find(Boolean);
    const detail =
      carrier &&
      `${code(carrier.check.tool)} (${KIND_NAMES[carrier.check.kind]}) already gates at ${shortLocation(carrier.edge.location)}, and could be made to cover this`;
    return { ...edge, route: carrier && detail ? { edge: carrier.edge.id, detail } : null };
  });
}
