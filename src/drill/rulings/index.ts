import { spanHolds } from "../../audit/locations.ts";
import { code } from "../../audit/wording.ts";
import { STOP_CAUSES } from "../../sandbox/index.ts";
import type { Bench } from "../bench/index.ts";
import { type CleanRun, failedStep } from "../job/clean-run.ts";
import type { Take } from "../job/take.ts";
import type { Played } from "../job/walk.ts";
import { inconclusive, type Ruling } from "../report.ts";
import type { Target } from "../targets.ts";
import { evidenceOf, mightFail, rulingOnRed, rulingOnUnseen } from "./evidence.ts";
import { raisedBeyond } from "./later-jobs.ts";

/** What programs say of something that CI has and the sandbox lacks. */
const LACK =
  /not found|no such file|cannot (open|find|access)|no module named|permission denied|read-only file|unbound variable/gi;

const lacksIn = (log = ""): number => log.match(LACK)?.length ?? 0;

/** Why a green job does not show that the failure is lost. */
function doubtAboutGreen(
  { check, reported }: Target,
  { scene, take: clean }: CleanRun,
  take: Take,
): Ruling | undefined {
  const { outcome, through, reason, kind } = reported;
  const later = take.played.filter(({ order }) => order >= (scene.order ?? 0));
  const suspected = through ?? (outcome === "untraced" ? reason?.location : undefined);
  const isReaction = (step: Played): boolean => mightFail(step) && !clean.played.some(({ key }) => key === step.key);
  const isSuspected = ({ step, ending }: Played): boolean =>
    (!ending || ending.isExcused) &&
    step.sites.some(({ at, endLine }) => suspected && spanHolds({ ...at, endLine }, suspected));
  const unseen = later.find((step) => isReaction(step) || isSuspected(step));
  if (unseen) return rulingOnUnseen(unseen);
  if (scene.isReal) return undefined;

  const afterwards = take.encounters.slice(take.encounters.findIndex((each) => take.leadCalls.includes(each)));
  const isAnswerFixed = afterwards.some((each) => !take.leadCalls.includes(each) && scene.answers.has(each.identity));
  const hasReader =
    !check.readsReport && later.some(({ trace }) => trace.checks.some(({ readsReport }) => readsReport));
  const isRead = hasReader || reason?.code === "verdict-from-output" || through !== undefined;
  return isAnswerFixed || (isRead && kind !== "format")
    ? inconclusive("its verdict may be taken from its output, which a stand-in does not give")
    : undefined;
}

async function rule(bench: Bench, target: Target, clean: CleanRun, take: Take): Promise<Ruling> {
  if (take.stopped) return inconclusive(`with the defect, the step ${STOP_CAUSES[take.stopped.why]}`);
  if (take.leadCalls.length === 0)
    return inconclusive(`with the defect, the job never reached ${code(target.reported.tool)}`);
  if (take.red) return rulingOnRed(clean.scene, take.red);
  const reason = failedStep(clean.scene, take) ? "the step failed, and the job stayed green" : "the step stayed green";
  const beyond = await raisedBeyond(bench, clean.scene.leg, clean.take, take);
  return beyond ?? doubtAboutGreen(target, clean, take) ?? { result: "missed", reason };
}

/** The result of a run in which the drilled check was given a defect. */
export async function rulingOn(bench: Bench, target: Target, clean: CleanRun, take: Take): Promise<Ruling> {
  const ruling = await rule(bench, target, clean, take);
  const own = evidenceOf({ scene: clean.scene, take });
  // The clean run never tries what follows a failure, such as `pytest || cat report.txt`, and that may fail only here.
  const mayBeStray = lacksIn(take.output) + lacksIn(ruling.log) > lacksIn(clean.take.output);
  const evidence = { ...own, log: `${own.log}${ruling.log ?? ""}` };
  return ruling.result === "caught" && target.reported.outcome !== "gates" && mayBeStray
    ? { ...inconclusive("the job failed, perhaps only for want of a file or program that CI has"), ...evidence }
    : { ...ruling, ...evidence };
}
