import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import * as v from "valibot";
import type { Edge } from "../audit/report.ts";
import { sourceAt } from "../repo/source.ts";
import { userPath } from "../user-folders.ts";
import type { Cost } from "./model.ts";
import { recordsIn } from "./records.ts";

const HISTORY_VERSION = 1;

const runSchema = v.object({
  version: v.literal(HISTORY_VERSION),
  at: v.string(),
  repositories: v.array(v.string()),
  command: v.picklist(["judge", "judge import", "probes audit"]),
  /** How many steps and called jobs each decided, and how many are left. */
  edges: v.object({ trace: v.number(), probe: v.number(), judge: v.number(), open: v.number() }),
  /** The share that tracing and probes decided; null without edges. */
  withoutModel: v.nullable(v.number()),
  requests: v.number(),
  inputTokens: v.number(),
  outputTokens: v.number(),
  seconds: v.number(),
});

export type Run = v.InferOutput<typeof runSchema>;

const historyPath = (): string => userPath("state", "judge-runs.jsonl");

export function recordRun(
  command: Run["command"],
  folders: readonly string[],
  audited: readonly Edge[],
  cost: Cost,
): void {
  const repositories = folders.map((folder) => resolve(folder));
  const all = audited.filter(({ kind }) => kind === "ci_step" || kind === "ci_job");
  const decided = all.filter((edge) => edge.class !== "unknown");
  const by = (who: Edge["decidedBy"]): number => decided.filter(({ decidedBy }) => decidedBy === who).length;
  const edges = { trace: by("trace"), probe: by("probe"), judge: by("judge"), open: all.length - decided.length };
  const withoutModel = all.length === 0 ? null : Math.round(((edges.trace + edges.probe) / all.length) * 1000) / 1000;
  const run: Run = {
    version: HISTORY_VERSION,
    at: new Date().toISOString(),
    repositories,
    command,
    edges,
    withoutModel,
    ...cost,
  };
  mkdirSync(dirname(historyPath()), { recursive: true, mode: 0o700 });
  // The line break comes first, so that a line which a crash has cut short spoils no other.
  appendFileSync(historyPath(), `\n${JSON.stringify(run)}`);
}

export function recordedRuns(): Run[] {
  const path = historyPath();
  return (existsSync(path) ? readFileSync(path, "utf8").split("\n") : []).flatMap((text, index) =>
    recordsIn(sourceAt(text, { path, line: index + 1 }), runSchema, HISTORY_VERSION),
  );
}
