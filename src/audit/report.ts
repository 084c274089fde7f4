import type { Unsupported } from "../ci/index.ts";
import type { Unread } from "../ci/pipeline.ts";
import type { Location } from "../repo/source.ts";
import type { Cause, DoubtCode, Fate } from "../trace/fate.ts";
import type { Basis, CheckKind, Hop } from "../trace/trace.ts";

/* The audit's result, which is also its JSON form. Paths are relative to the repository and lines start at 1. */

export const SCHEMA_VERSION = 1;

export type EdgeKind = "ci_step" | "ci_job" | "tool_config" | "script" | "review_gate" | "deploy_gate";
export type EdgeClass = "anchored" | "self_referential" | "unknown" | "not_a_check";
export type Category = "false_green" | "bypass" | "gap";
export type Severity = "error" | "warning" | "note";

export const SEVERITIES: readonly Severity[] = ["error", "warning", "note"];

export interface Span extends Location {
  readonly endLine: number;
}

export interface RunsOn {
  readonly events: readonly string[];
  /** Whether a change meets the check, with this outcome, on its way to a merge. */
  readonly beforeMerge: boolean;
  /** Empty without a matrix. */
  readonly legs: readonly string[];
  /** The conditions on its job and step that cannot be decided. */
  readonly conditions: readonly (Location & { readonly text: string })[];
}

export interface ReportCheck {
  readonly tool: string;
  readonly kind: CheckKind;
  readonly basis: Basis;
  readonly command: string;
  /** The folder that it runs in, relative to the workspace. */
  readonly folder: string;
  readonly outcome: Fate["outcome"];
  readonly chain: readonly Hop[];
  /** For any outcome but `gates`: why, and where. */
  readonly reason?: { readonly code: Cause | DoubtCode; readonly detail: string; readonly location: Location };
  /** For `gates`: the later step that turns its failure into the job's. */
  readonly through?: Location;
  readonly runsOn: RunsOn;
}

export interface Edge {
  readonly id: string;
  readonly kind: EdgeKind;
  readonly class: EdgeClass;
  readonly location: Span;
  readonly title: string;
  readonly job?: string;
  readonly producer: string;
  readonly actorCanWrite: boolean | null;
  readonly argument: string;
  readonly evidence: readonly Location[];
  readonly confidence: number;
  readonly decidedBy: "trace";
  /** It only passes on the results of other checks. */
  readonly relay?: true;
  /** It is `not_a_check` only because its checks are lost or never run. */
  readonly disarmed?: true;
  readonly checks: readonly ReportCheck[];
}

export interface Excerpt {
  readonly startLine: number;
  readonly lines: readonly string[];
}

export interface Finding {
  readonly rule: string;
  readonly category: Category;
  readonly severity: Severity;
  readonly message: string;
  readonly edge: string;
  readonly location: Location;
  readonly chain: readonly Hop[];
  readonly remedy: string;
  /** The source lines around the location. */
  readonly excerpt: Excerpt;
}

export interface Summary {
  readonly pipelines: number;
  readonly steps: number;
  /** Steps whose class is not `unknown`. */
  readonly traced: number;
  /** The counts behind the ratio. Relays and tool configuration are left out. */
  readonly anchored: number;
  readonly selfReferential: number;
  readonly unknown: number;
  readonly disarmed: number;
  /** Null when nothing is counted. */
  readonly groundingRatio: number | null;
}

export interface Report {
  readonly schemaVersion: typeof SCHEMA_VERSION;
  readonly summary: Summary;
  readonly edges: readonly Edge[];
  readonly findings: readonly Finding[];
  readonly unread: readonly Unread[];
  readonly unsupported: readonly Unsupported[];
}
