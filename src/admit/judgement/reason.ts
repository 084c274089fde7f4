import { listOf } from "../../audit/wording.ts";
import { clip } from "../../report/terminal.ts";
import type { TestResult } from "../results/result.ts";
import type { SideName } from "../trial.ts";

export type Verdict = "admitted" | "rejected" | "inconclusive";

/** Why a fix is not admitted. It is `rejected` on evidence against it, and `inconclusive` where there is none to be had. */
export interface Reason {
  readonly verdict: Exclude<Verdict, "admitted">;
  readonly code: string;
  readonly text: string;
  /** Whose runs show it. */
  readonly side?: SideName;
}

export const gravest = (verdicts: readonly Verdict[]): Verdict =>
  (["rejected", "inconclusive"] as const).find((verdict) => verdicts.includes(verdict)) ?? "admitted";

export const rejected = (code: string, text: string): Reason => ({ verdict: "rejected", code, text });
export const inconclusive = (code: string, text: string): Reason => ({ verdict: "inconclusive", code, text });

export const gist = (text: string): string => clip(text.replace(/\s+/g, " ").trim(), 240);

export const names = (tests: readonly TestResult[]): string =>
  listOf(
    tests.map(({ id }) => id),
    3,
  );

export const told = ({ failure }: TestResult): string => (failure ? `: ${gist(failure.message)}` : "");
