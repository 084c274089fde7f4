import type { Unread } from "../ci/pipeline.ts";
import type { Location } from "../repo/source.ts";
import type { Fate } from "../trace/fate.ts";

/* The result of `drill`, which is also its JSON form. */

export const DRILL_SCHEMA_VERSION = 1;

export const RESULTS = ["caught", "missed", "inconclusive"] as const;

export type Result = (typeof RESULTS)[number];

/** How one experiment ended. */
export interface Ruling {
  readonly result: Result;
  /** A lower-case clause, with code in backticks. */
  readonly reason: string;
  /** The step's exit status. Absent where it did not run. */
  readonly status?: number;
  /** The end of what the job printed. */
  readonly log?: string;
  /** The later step that turned the failure into the job's. */
  readonly through?: Location;
  /** The result rests on what the audit knows of the tool or the pipeline, and so is no test of the audit. */
  readonly assumed?: true;
}

/** One defect, in one folder. */
export interface Trial extends Ruling {
  readonly folder: string;
  readonly defect: string;
  readonly path: string;
  readonly patch: string;
  /** For a miss: the step of another check of this kind, which caught a defect in this folder. */
  readonly coveredBy?: Location;
}

export interface Drill extends Ruling {
  readonly edge: string;
  /** The step's. */
  readonly location: Location;
  readonly job: string;
  readonly title: string;
  /** Its position among the edge's `checks`, from 0. */
  readonly check: number;
  readonly tool: string;
  readonly command: string;
  readonly folder: string;
  /** The matrix leg that was run. */
  readonly leg?: string;
  /** What the audit says of the check. */
  readonly outcome: Fate["outcome"];
  /** Of a real drill: the patch of the trial that decided it, and all its trials. */
  readonly patch?: string;
  readonly trials?: readonly Trial[];
}

export interface DrillReport {
  readonly schemaVersion: typeof DRILL_SCHEMA_VERSION;
  readonly mode: "stub" | "real";
  /** A SHA-256 over the files that were drilled. */
  readonly tree: string;
  /** It was stopped early, and holds only the drills that had ended. */
  readonly interrupted?: true;
  readonly summary: Readonly<Record<Result, number>>;
  readonly drills: readonly Drill[];
  readonly unread: readonly Unread[];
}

export const inconclusive = (reason: string): Ruling => ({ result: "inconclusive", reason });
