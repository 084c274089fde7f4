import type { Unsupported } from "../ci/index.ts";
import type { Unread } from "../ci/pipeline.ts";
import type { Location } from "../repo/source.ts";
import type { Cause, DoubtCode, Fate } from "../trace/fate.ts";
import type { Basis, CheckKind, Hop, ProbeName } from "../trace/trace.ts";

/* The audit's result, which is also its JSON form. Paths are relative to the repository and lines start at 1. */

export const SCHEMA_VERSION = 1;

export type EdgeKind = "ci_step" | "ci_job" | "tool_config" | "script" | "review_gate" | "deploy_gate";
export type EdgeClass = "anchored" | "self_referential" | "unknown" | "not_a_check";
export type Category = "false_green" | "bypass" | "gap";
export type Severity = "error" | "warning" | "note";

export const SEVERITIES: readonly Severity[] = ["error", "warning", "note"];

/** A verdict under this is marked as such, and a model may be asked about it. */
export const LOW_CONFIDENCE = 0.6;

export interface Span extends Location {
  readonly endLine: number;
}

export interface RunsOn {
  readonly events: readonly string[];
  /** Whether a change meets the check, with this outcome, on its way to a merge. */
  readonly beforeMerge: boolean;
  /** The branch, tag and path filters of those events. */
  readonly filters: readonly { readonly event: string; readonly name: string; readonly patterns: readonly string[] }[];
  /** Empty without a matrix. */
  readonly legs: readonly string[];
  /** The conditions on its job and step that cannot be decided. */
  readonly conditions: readonly (Location & { readonly text: string })[];
}

/** Who wrote the result that a check expects. */
export interface Oracle {
  readonly source: "tool_rules" | "same_authors" | "generated" | "base_branch" | "outside_party" | "model";
  readonly detail: string;
  readonly evidence: readonly Location[];
}

/** Something that a check leaves out. */
export interface Limit {
  readonly kind: "excluded" | "disabled" | "skipped" | "tolerated";
  readonly detail: string;
  readonly location: Location;
}

/** A file whose edit, or creation, can turn a check green. */
export interface Control {
  readonly path: string;
  readonly role: "pipeline" | "script" | "configuration" | "hook";
  readonly exists: boolean;
  /** Its owners in CODEOWNERS. */
  readonly owners: readonly string[];
}

/** What a drill showed of a check. */
export interface Proof {
  /** `open` where it was inconclusive, or rested on the audit's own knowledge. */
  readonly verdict: "proven" | "contradicted" | "open";
  readonly mode: "stub" | "real";
  readonly result: "caught" | "missed" | "inconclusive";
  readonly reason: string;
  /** The lines of the planted patch. */
  readonly patch?: readonly string[];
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
  /** These three are given for checks that gate. */
  readonly oracle?: Oracle;
  readonly scope?: readonly Limit[];
  readonly controls?: readonly Control[];
  /** With `--drills`. */
  readonly drill?: Proof;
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
  readonly decidedBy: "trace" | "probe" | "judge";
  /** The probes that explain some of its commands. */
  readonly probes?: readonly ProbeName[];
  /** For `judge`: the model, and the verdict that it replaced. */
  readonly judge?: { readonly model: string; readonly before: Pick<Edge, "class" | "argument"> };
  /** With `--drills`: a drill contradicts one of its checks, or else proves one. */
  readonly drill?: "proven" | "contradicted";
  /** It only passes on the results of other checks. */
  readonly relay?: true;
  /** It is `not_a_check` only because its checks are lost or never run. */
  readonly disarmed?: true;
  /** Whether branch rules make its failure block a merge. Absent without rules, and where no change meets it. */
  readonly required?: boolean;
  /** For an edge that is not grounded: an anchored edge that could carry it, or null if there is none. */
  readonly route?: { readonly edge: string; readonly detail: string } | null;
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
  /** Stays the same when lines shift. */
  readonly fingerprint: string;
}

export interface Waiver {
  readonly source: "comment" | "configuration" | "baseline";
  readonly rule: string;
  readonly reason: string;
  readonly expires?: string;
  readonly location: Location;
  /** A stale waiver matches no finding. An expired one hides nothing. */
  readonly state: "used" | "stale" | "expired";
  /** The fingerprints of the findings that it hides. */
  readonly hides: readonly string[];
}

/** One kind of thing that a green run proves, by one tool. */
export interface Meaning {
  readonly kind: CheckKind;
  readonly tool: string;
  /** The steps that run it. */
  readonly edges: readonly string[];
  /** The shortest way to it. */
  readonly chain: readonly Hop[];
  readonly beforeMerge: boolean;
  readonly events: readonly string[];
}

export interface Statement {
  readonly text: string;
  readonly location?: Location;
  readonly edge?: string;
}

/** The answer in brief. Each list has the most telling first. */
export interface Overview {
  readonly means: readonly Meaning[];
  readonly doesNotMean: readonly Statement[];
  /** The cheapest first. */
  readonly waysToGreen: readonly Statement[];
  readonly fixFirst: readonly Statement[];
}

export interface ReportJob {
  readonly id: string;
  readonly name: string;
  readonly location: Span;
  readonly needs: readonly string[];
  /** The ids of its edges, in the order in which they run. */
  readonly edges: readonly string[];
  /** The pipeline of this repository that it calls. */
  readonly calls?: string;
}

export interface ReportPipeline {
  readonly system: string;
  readonly path: string;
  readonly name: string;
  readonly events: readonly string[];
  readonly beforeMerge: boolean;
  readonly jobs: readonly ReportJob[];
}

export interface Summary {
  readonly pipelines: number;
  readonly steps: number;
  /** Steps that are decided without a model. */
  readonly traced: number;
  /** The counts behind the ratio. Relays and tool configuration are left out. */
  readonly anchored: number;
  readonly selfReferential: number;
  readonly unknown: number;
  readonly disarmed: number;
  /** Null when nothing is counted. */
  readonly groundingRatio: number | null;
  /** Findings that a waiver hides. */
  readonly waived: number;
  /** Without branch rules, it is not known which checks block a merge. */
  readonly mergeRules: "known" | "unknown";
}

/** What a model added to an audit, and what that cost. */
export interface Judgement {
  readonly models: readonly string[];
  /** The edges that were put to a model, now or earlier. */
  readonly asked: number;
  /** Those that its verdicts decide. */
  readonly decided: number;
  /** Those for which a stored verdict stood in for a request. */
  readonly cached: number;
  /** The others, which stay as they were. */
  readonly undecided: readonly { readonly edge: string; readonly location: Location; readonly reason: string }[];
  readonly groundingRatio: { readonly withJudge: number | null; readonly withoutJudge: number | null };
  readonly requests: number;
  readonly inputTokens: number;
  readonly outputTokens: number;
  readonly seconds: number;
}

export interface Report {
  readonly schemaVersion: typeof SCHEMA_VERSION;
  readonly summary: Summary;
  readonly overview: Overview;
  readonly pipelines: readonly ReportPipeline[];
  readonly edges: readonly Edge[];
  readonly findings: readonly Finding[];
  readonly waivers: readonly Waiver[];
  readonly unread: readonly Unread[];
  readonly unsupported: readonly Unsupported[];
  /** Present where a model was asked for. The summary and the edges then include its verdicts. */
  readonly judge?: Judgement;
}
