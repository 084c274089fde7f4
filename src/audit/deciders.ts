import type { Activity, Check } from "../trace/trace.ts";
import { classify, type Verdict } from "./classify.ts";
import type { Edge } from "./report.ts";

/** A step's verdict, credited to probes where what tracing knows by itself would not have given it. */
export function decide(
  checks: readonly Check[],
  activities: readonly Activity[],
): Verdict & Pick<Edge, "decidedBy" | "probes"> {
  const verdict = classify(checks, activities);
  const used = [...new Set([...checks, ...activities].flatMap(({ probe }) => probe ?? []))];
  if (used.length === 0) return { ...verdict, decidedBy: "trace" };

  const probes = used.map(({ id, revision, source }) => ({ id, revision, source }));
  const traced = checks.filter(({ probe }) => !probe);
  const standsAlone = verdict.class !== "not_a_check" && classify(traced, []).class === verdict.class;
  if (standsAlone || verdict.class === "unknown") return { ...verdict, decidedBy: "trace", probes };
  const confidence = Math.min(verdict.confidence, ...used.map((probe) => probe.confidence));
  return { ...verdict, confidence, decidedBy: "probe", probes };
}
