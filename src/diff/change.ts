import type { Excerpt, Severity } from "../audit/report.ts";
import type { ChangeKind, Direction } from "../audit/rules/changes.ts";
import type { Location } from "../repo/source.ts";
import type { Hop } from "../trace/trace.ts";

/** One way in which a change alters what green means. */
export interface Change {
  readonly direction: Direction;
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly location: Location;
  /** The revision that the location is in: the base for something that is gone. */
  readonly side: "base" | "head";
  readonly chain: readonly Hop[];
  readonly remedy: string;
  readonly excerpt: Excerpt;
  readonly fingerprint: string;
}

export interface DiffReport {
  readonly schemaVersion: 1;
  /** The commit that is compared against: the merge base, where the two have diverged. */
  readonly base: string;
  /** Null for the work tree. */
  readonly head: string | null;
  readonly changes: readonly Change[];
  /** Changes that a waiver on the base hides. */
  readonly waived: number;
}

/** A change before it is put in its reported form. */
export interface Noted {
  readonly kind: ChangeKind;
  readonly severity?: Severity;
  readonly message: string;
  readonly at: Location;
  readonly side?: Change["side"];
  readonly chain?: readonly Hop[];
  readonly remedy?: string;
  /** The audit rule behind it, whose waiver covers it too. */
  readonly auditRule?: string;
}

/** A check that can no longer be traced fails closed. */
export const isBad = ({ direction }: Change): boolean => direction === "weaker" || direction === "untraced";
