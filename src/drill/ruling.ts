import { stripVTControlCharacters } from "node:util";
import { plainLocation } from "../audit/locations.ts";
import { code, shortLocation } from "../audit/wording.ts";
import { type Location, sameLocation } from "../repo/source.ts";
import { STOP_CAUSES } from "../sandbox/index.ts";
import { maskSecrets } from "../secrets.ts";
import type { LegRun } from "../trace/pipeline/leg.ts";
import { sameWrites } from "../trace/writes.ts";
import type { Bench } from "./bench/index.ts";
import { type CleanRun, failedStep, runClean, whyNotClean } from "./clean-run.ts";
import { type JobEnd, type Played, tolerates } from "./job-walk.ts";
import { inconclusive, type Ruling } from "./report.ts";
import { runScene, type Take } from "./take.ts";
import type { Target } from "./targets.ts";

const MAX_LOG_LENGTH = 8000;

/** What was seen of the drilled step, to go with any result. */
export function evidenceOf({ scene }: CleanRun, take: Take): Pick<Ruling, "status" | "log"> {
  const own = failedStep(scene, take) ?? take.played.findLast(({ order, ending }) => ending && order === scene.order);
  const log = maskSecrets(stripVTControlCharacters(take.output.slice(-2 * MAX_LOG_LENGTH))).slice(-MAX_LOG_LENGTH);
  return { status: take.stopped ? undefined : (own ?? take.red?.at)?.ending?.status, log };
}

const startOf = ({ step }: Played): Location | undefined => step.sites[0] && plainLocation(step.sites[0].at);

/** What a red step means for the pipeline. */
export function rulingOnRed({ leg }: LegRun, { at, isCertain }: NonNullable<JobEnd["red"]>, isLater: boolean): Ruling {
  const through = isLater ? startOf(at) : undefined;
  const step = through ? `the step at ${shortLocation(through)}` : "the step";
  const isTolerated = tolerates(leg.tolerated, at.ending?.status ?? 1);
  if (isTolerated)
    return {
      result: "missed",
      reason: `${step} failed, and ${code(leg.tolerated.text ?? "")} on the job keeps the pipeline green`,
    };
  if (!isCertain || isTolerated === undefined)
    return inconclusive(`${step} failed, and a value that is only known in CI decides whether that fails the pipeline`);
  return { result: "caught", reason: `${step} failed the job`, through };
}

/** Runs a later job as it would be with nothing wrong, and then as it is now. Undefined if it stays green. */
export async function raisedByJob(bench: Bench, usual: LegRun | undefined, now: LegRun): Promise<Ruling | undefined> {
  const whole = { order: undefined, isReal: false };
  const clean = usual && (await runClean(bench, { ...whole, leg: usual }));
  const fault = clean && whyNotClean(clean);
  if (clean && fault !== undefined) return { ...inconclusive(fault), ...evidenceOf(clean, clean.take) };
  const none = { answers: new Map(), excused: new Set<string>(), omitted: new Set<string>() };
  const scene = { ...none, ...whole, leg: now, isClean: false };
  const take = await runScene(bench, scene);
  const evidence = evidenceOf({ scene, take }, take);
  if (take.stopped) return { ...inconclusive(`the job ${STOP_CAUSES[take.stopped.why]}`), ...evidence };
  if (take.red) return { ...rulingOnRed(now, take.red, true), ...evidence };
  const unseen = take.played.find(({ ending, trace }) => !ending && (trace.checks.length > 0 || trace.status !== 0));
  return unseen && notRun(unseen);
}

function notRun(step: Played): Ruling {
  const at = startOf(step);
  return inconclusive(`the step${at ? ` at ${shortLocation(at)}` : ""} may raise the failure, and cannot be run here`);
}

/** Follows a failure that the job has turned into an output. */
async function raisedBeyond(bench: Bench, { leg, run }: LegRun, clean: Take, take: Take): Promise<Ruling | undefined> {
  const [before, after] = [leg.outputs?.(clean.state), leg.outputs?.(take.state)];
  const job = run.jobs.at(-1);
  if (!before || !after || !job || !run.among || sameWrites(before, after)) return undefined;
  const replay = (outputs: ReadonlyMap<string, string>) =>
    run.among?.replay(job, { outcome: "success", conclusion: "success", outputs }, () => true);
  const usual = replay(before);
  for (const [
    later,
    {
      decision,
      legs: [first],
    },
  ] of replay(after) ?? []) {
    const ruling = first && (await raisedByJob(bench, usual?.get(later)?.legs[0], first));
    if (ruling?.result === "caught" && decision.holds)
      return { result: "caught", reason: ruling.reason, through: ruling.through };
    if (ruling && ruling.result !== "missed")
      return inconclusive(`its failure becomes an output that job ${code(later.id)} may raise`);
  }
  return run.jobs.length > 1 ? inconclusive("its failure becomes an output of a called workflow") : undefined;
}

/** Why a green job does not show that the failure is lost. */
function doubtAboutGreen(
  { check, reported }: Target,
  { scene, take: clean }: CleanRun,
  take: Take,
): Ruling | undefined {
  const usual = new Set(clean.played.map(({ key }) => key));
  const suspected = reported.through ?? (reported.outcome === "untraced" ? reported.reason?.location : undefined);
  const unseen = take.played.find(
    (played) =>
      played.order >= (scene.order ?? 0) &&
      (!played.ending || played.ending.isExcused) &&
      ((!usual.has(played.key) && (played.trace.checks.length > 0 || played.trace.status !== 0)) ||
        played.step.sites.some(
          ({ at, endLine }) =>
            suspected &&
            sameLocation(at, { ...suspected, line: at.line }) &&
            at.line <= suspected.line &&
            suspected.line <= endLine,
        )),
  );
  if (unseen) return notRun(unseen);
  const [first] = take.leadCalls;
  const afterwards = first ? take.encounters.slice(take.encounters.indexOf(first) + 1) : [];
  const isDeaf = afterwards.some(({ identity }) => identity !== first?.identity && scene.answers.has(identity));
  const isRead = take.played.some(
    ({ order, trace }) => order >= (scene.order ?? 0) && trace.checks.some(({ readsReport }) => readsReport),
  );
  const readsOutput =
    (isRead && !check.readsReport) || reported.reason?.code === "verdict-from-output" || reported.through !== undefined;
  return isDeaf || (readsOutput && !scene.isReal && reported.kind !== "format")
    ? inconclusive("its verdict may be taken from its output, which a stand-in does not give")
    : undefined;
}

/** The result of a run in which the drilled check was given a defect. */
export async function rulingOn(bench: Bench, target: Target, clean: CleanRun, take: Take): Promise<Ruling> {
  const { leg, order } = clean.scene;
  const rule = async (): Promise<Ruling> => {
    if (take.stopped) return inconclusive(`with the defect, the step ${STOP_CAUSES[take.stopped.why]}`);
    if (take.leadCalls.length === 0)
      return inconclusive(`with the defect, the job never reached ${code(target.reported.tool)}`);
    if (take.red) return rulingOnRed(leg, take.red, take.red.at.order !== order);
    const reason = failedStep(clean.scene, take)
      ? "the step failed, and the job stayed green"
      : "the step stayed green";
    return (
      (await raisedBeyond(bench, leg, clean.take, take)) ??
      doubtAboutGreen(target, clean, take) ?? { result: "missed", reason }
    );
  };
  return { ...(await rule()), ...evidenceOf(clean, take) };
}
