import { EMPTY_PROMISE } from "../../audit/rules/empty-promise.ts";
import { LOSS_RULES } from "../../audit/rules/loss-rules.ts";
import type { Repairer } from "../problem.ts";
import { repairWait } from "./background.ts";
import { repairBranch } from "./branch.ts";
import { repairCheckingMode } from "./checking-mode.ts";
import { compareRewrite } from "./compare-rewrite.ts";
import { repairCurl } from "./curl.ts";
import { repairDashPrefix } from "./dash-prefix.ts";
import { repairFallback } from "./fallback.ts";
import { repairFindExec } from "./find-exec.ts";
import { repairGitDiff } from "./git-diff.ts";
import { repairJavaScript } from "./javascript.ts";
import { repairJobOutput } from "./job-output.ts";
import { repairLenientFlag } from "./lenient-flag.ts";
import { repairLenientSetting } from "./lenient-setting.ts";
import { repairListing } from "./listing.ts";
import { repairPhony } from "./phony.ts";
import { repairPipe } from "./pipe.ts";
import { repairPowerShell } from "./powershell.ts";
import { repairPython } from "./python.ts";
import { repairRuby } from "./ruby.ts";
import { repairStatus, repairStatusAtCheck } from "./status.ts";
import { repairDeclaration } from "./substitution.ts";
import { repairIgnoredResult, repairMissedJob, repairSkippedSummary } from "./summary-job.ts";
import { repairTolerance } from "./tolerance.ts";
import { repairTrap } from "./trap.ts";

const REPAIRERS: Readonly<Record<string, readonly Repairer[]>> = {
  [LOSS_RULES.pipe.id]: [repairPipe],
  [LOSS_RULES.sequence.id]: [repairStatus, repairPowerShell],
  [LOSS_RULES["errexit-disabled"].id]: [repairStatus],
  [LOSS_RULES["errexit-suspended"].id]: [repairStatus],
  [LOSS_RULES["and-list"].id]: [repairStatus],
  [LOSS_RULES.negation.id]: [repairStatus],
  [LOSS_RULES.loop.id]: [repairStatusAtCheck, repairPowerShell],
  [LOSS_RULES["forced-exit"].id]: [repairStatusAtCheck],
  [LOSS_RULES["or-fallback"].id]: [repairFallback],
  [LOSS_RULES.condition.id]: [repairBranch],
  [LOSS_RULES.substitution.id]: [repairDeclaration],
  [LOSS_RULES.background.id]: [repairWait],
  [LOSS_RULES.trap.id]: [repairTrap],
  [LOSS_RULES["status-dropped"].id]: [repairFindExec, repairPython, repairRuby, repairJavaScript],
  [LOSS_RULES.ignored.id]: [repairDashPrefix, repairLenientSetting],
  [LOSS_RULES["verdict-off"].id]: [repairLenientFlag, repairLenientSetting],
  [LOSS_RULES.rewrites.id]: [repairCheckingMode, compareRewrite],
  [LOSS_RULES["lists-only"].id]: [repairCheckingMode, repairListing],
  [LOSS_RULES["http-status"].id]: [repairCurl],
  [LOSS_RULES["task-not-run"].id]: [repairPhony],
  [LOSS_RULES["condition-never-holds"].id]: [repairJobOutput],
  [LOSS_RULES.tolerated.id]: [repairTolerance],
  [EMPTY_PROMISE.id]: [repairGitDiff],
  "summary-skipped": [repairSkippedSummary],
  "summary-ignores-result": [repairIgnoredResult],
  "summary-misses-job": [repairMissedJob],
};

export const repairersFor = (rule: string): readonly Repairer[] => REPAIRERS[rule] ?? [];
