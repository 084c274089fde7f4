import { code } from "../../audit/wording.ts";
import { STOP_CAUSES } from "../../sandbox/index.ts";
import type { LegRun } from "../../trace/pipeline/leg.ts";
import { sameWrites } from "../../trace/writes.ts";
import type { Bench } from "../bench/index.ts";
import { runClean, whyNotClean } from "../job/clean-run.ts";
import { firstScene } from "../job/scene.ts";
import { runScene, type Take } from "../job/take.ts";
import { inconclusive, type Ruling } from "../report.ts";
import { evidenceOf, mightFail, rulingOnRed, rulingOnUnseen } from "./evidence.ts";

/** Runs a later job as it would be with nothing wrong, if it would run, and then as it is now. Undefined if it stays green. */
export async function raisedByJob(bench: Bench, usual: LegRun | undefined, now: LegRun): Promise<Ruling | undefined> {
  const environment = now.run.jobs.at(-1)?.environment;
  if (environment) return inconclusive(`the job deploys to ${code(environment.name)}, and is never run`);
  const whole = { order: undefined, isReal: false };
  const clean = usual && (await runClean(bench, { ...whole, leg: usual }));
  const fault = clean && whyNotClean(clean);
  if (clean && fault !== undefined) return { ...inconclusive(fault), ...evidenceOf(clean) };

  const scene = { ...firstScene({ ...whole, leg: now }), excused: clean?.scene.excused ?? new Set() };
  const take = await runScene(bench, scene);
  const evidence = evidenceOf({ scene, take });
  if (take.stopped) return { ...inconclusive(`the job ${STOP_CAUSES[take.stopped.why]}`), ...evidence };
  if (take.red) return { ...rulingOnRed(scene, take.red), ...evidence };
  const unseen = take.played.find(mightFail);
  return unseen && rulingOnUnseen(unseen);
}

/** Follows a failure that the job has turned into an output. Undefined if there is none, or no later job raises it. */
export async function raisedBeyond(
  bench: Bench,
  { leg, run }: LegRun,
  clean: Take,
  take: Take,
): Promise<Ruling | undefined> {
  const [before, after] = [leg.outputs?.(clean.state), leg.outputs?.(take.state)];
  const job = run.jobs.at(-1);
  const { among } = run;
  if (!before || !after || !job || !among || sameWrites(before, after)) return undefined;
  const replay = (outputs: ReadonlyMap<string, string>) =>
    among.replay(job, { outcome: "success", conclusion: "success", outputs }, () => true);
  const usual = replay(before);
  let doubt = run.jobs.length > 1 ? inconclusive("its failure becomes an output of a called workflow") : undefined;
  for (const [later, { decision, legs }] of replay(after)) {
    const ruling = legs[0] && (await raisedByJob(bench, usual.get(later)?.legs[0], legs[0]));
    if (ruling?.result === "caught" && decision.holds) return ruling;
    if (ruling && ruling.result !== "missed")
      doubt = inconclusive(`its failure becomes an output that job ${code(later.id)} may raise`);
  }
  return doubt;
}
