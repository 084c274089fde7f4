import { LOSS_RULES } from "./loss-rules.ts";
import { findLostChecks } from "./lost-check.ts";
import { findOwnVerdicts, OWN_VERDICT_RULES } from "./own-verdict.ts";
import type { Finder, Rule } from "./rule.ts";
import { findSummaryFaults, SUMMARY_RULES } from "./summary-job.ts";

export const FINDERS: readonly Finder[] = [findLostChecks, findOwnVerdicts, findSummaryFaults];

export const RULES: readonly Rule[] = [...Object.values(LOSS_RULES), ...OWN_VERDICT_RULES, ...SUMMARY_RULES];
