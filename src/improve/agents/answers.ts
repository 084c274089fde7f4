import * as v from "valibot";
import { type Candidates, maySpeakOfVulnerability, readCandidates } from "../finding.ts";
import type { Policy } from "../policy.ts";

/* An agent's words can stop its work. They never pass it. */

export interface Objection {
  readonly kind: "escalate" | "block" | "security";
  readonly reason: string;
}

const Reason = v.fallback(v.string(), "it gave no reason");
const RepairAnswer = v.object({ status: v.picklist(["escalate", "security"]), reason: Reason });
const ReviewAnswer = v.object({ verdict: v.string(), reason: Reason });

const objection = (kind: Objection["kind"], reason: string): Objection => ({
  kind: maySpeakOfVulnerability({ reason }) ? "security" : kind,
  reason,
});

export function repairObjection(answer: unknown): Objection | undefined {
  const parsed = v.safeParse(RepairAnswer, answer);
  return parsed.success ? objection(parsed.output.status, parsed.output.reason) : undefined;
}

/** Undefined if it gives no verdict. */
export function reviewVerdict(answer: unknown): Objection | "approve" | undefined {
  const parsed = v.safeParse(ReviewAnswer, answer);
  if (!parsed.success) return undefined;
  const { verdict, reason } = parsed.output;
  return verdict === "approve" ? verdict : objection(verdict === "security" ? verdict : "block", reason);
}

const ScanAnswer = v.object({
  map: v.pipe(v.string(), v.nonEmpty()),
  inspected: v.array(v.object({ area: v.string(), note: v.string() })),
  findings: v.array(v.record(v.string(), v.unknown())),
});

/** The candidates, or what is wrong with the answer. */
export function scanResult(answer: unknown, { areas, boundaries }: Policy): Candidates | string {
  const parsed = v.safeParse(ScanAnswer, answer);
  if (!parsed.success) return `it has no valid ${v.getDotPath(parsed.issues[0]) ?? "JSON object at its end"}`;
  const { inspected, findings } = parsed.output;
  const wanted = [...areas, ...boundaries];
  const skipped = wanted.filter(
    (name) => !inspected.some(({ area, note }) => area.trim().toLowerCase() === name.toLowerCase() && note.trim()),
  );
  if (skipped.length > 0) return `it has no note on: ${skipped.join("; ")}`;
  const entries = findings.map((entry) => ({
    ...entry,
    security: entry.security !== false,
    source: "agent",
    audit: undefined,
  }));
  return { ...readCandidates(entries), inspected: wanted };
}
