import { DRILL_CONTRADICTS, findContradictions } from "./contradiction.ts";
import { findEditableJudges, JUDGE_RULES } from "./editable-judge.ts";
import { EMPTY_PROMISE, findEmptyPromises } from "./empty-promise.ts";
import { findGaps, GAP_RULES } from "./gaps.ts";
import { LOSS_RULES } from "./loss-rules.ts";
import { findLostChecks } from "./lost-check.ts";
import { findOwnVerdicts, OWN_VERDICT_RULES } from "./own-verdict.ts";
import { findUnrequiredChecks, REQUIRED_RULES } from "./required.ts";
import type { Finder, Rule } from "./rule.ts";
import { findSkippableChecks, SKIP_RULES } from "./skippable.ts";
import { findSummaryFaults, SUMMARY_RULES } from "./summary-job.ts";

export const FALSE_GREEN_FINDERS: readonly Finder[] = [
  findLostChecks,
  findEmptyPromises,
  findOwnVerdicts,
  findSummaryFaults,
  findContradictions,
];

export const BOUNDARY_FINDERS: readonly Finder[] = [
  findSkippableChecks,
  findEditableJudges,
  findUnrequiredChecks,
  findGaps,
];

export const RULES: readonly Rule[] = [
  ...Object.values(LOSS_RULES),
  EMPTY_PROMISE,
  ...OWN_VERDICT_RULES,
  ...SUMMARY_RULES,
  DRILL_CONTRADICTS,
  ...SKIP_RULES,
  ...JUDGE_RULES,
  ...REQUIRED_RULES,
  ...GAP_RULES,
];

/** The rules that name a way to green, from the least effort to the most. */
export const BYPASS_COST: readonly string[] = [...SKIP_RULES, ...JUDGE_RULES].map(({ id }) => id);
