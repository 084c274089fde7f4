import { code, listOf } from "../audit/wording.ts";
import { STOP_CAUSES } from "../sandbox/index.ts";
import type { Bench } from "./bench/index.ts";
import type { Played } from "./job-walk.ts";
import { type Encounter, encounterOf } from "./stand-ins/encounters.ts";
import { isDrilled, runScene, type Scene, type Take } from "./take.ts";

const MAX_ATTEMPTS = 6;

export interface CleanRun {
  /** The scene to repeat with a defect. */
  readonly scene: Scene;
  readonly take: Take;
}

export const failedStep = (scene: Scene, { played }: Take): Played | undefined =>
  played.find((step) => isDrilled(scene, step) && (step.ending?.status ?? 0) !== 0);

const makesProduct = ({ checks, argv }: Encounter): boolean =>
  argv[0] === "curl" || checks.some(({ basis, kind }) => basis === "run" || /^(compile|package|docs)$/.test(kind));

/** A test of what the product gives cannot pass while a stand-in has taken the product's place. This is the last such. */
function starvedQuestion(scene: Scene, take: Take, { key, trace }: Played): Encounter | undefined {
  const last = take.encounters.findLast(({ isAssertion, step }) => isAssertion && step === key);
  const check = last && trace.checks.find((each) => encounterOf(each, trace.checks, [last]));
  if (!check || scene.isReal || scene.answers.has(last.identity)) return undefined;
  const isFed = take.encounters.slice(0, take.encounters.indexOf(last)).some(makesProduct);
  const isBuiltEarlier = take.played.some(
    (step) => step.key !== key && step.trace.checks.some((each) => makesProduct({ ...last, argv: [], checks: [each] })),
  );
  return isFed || isBuiltEarlier || check.readsReport ? last : undefined;
}

/** What to change for another try at a clean run, if anything may help. */
function adjusted(scene: Scene, take: Take): Scene | undefined {
  if (take.stopped) {
    // The network is noticed a moment late, so a step that has just failed is as suspect as the one that was running.
    const suspects = take.played.filter(
      (step) => !isDrilled(scene, step) && (step.ending?.isExcused || step.key === take.stopped?.step),
    );
    return suspects.length > 0
      ? { ...scene, omitted: new Set([...scene.omitted, ...suspects.map(({ key }) => key)]) }
      : undefined;
  }
  const failed = failedStep(scene, take);
  const question = failed && starvedQuestion(scene, take, failed);
  return (
    question && { ...scene, answers: new Map(scene.answers).set(question.identity, Number(question.status === 0)) }
  );
}

/** Runs the job with nothing wrong, and sets aside the other steps that cannot work here. */
export async function runClean(
  bench: Bench,
  first: Pick<Scene, "leg" | "order" | "isReal" | "lead" | "provision">,
): Promise<CleanRun> {
  let scene: Scene = { ...first, isClean: true, answers: new Map(), excused: new Set(), omitted: new Set() };
  for (let attempt = 1; ; attempt++) {
    const take = await runScene(bench, scene);
    const next = attempt < MAX_ATTEMPTS ? adjusted(scene, take) : undefined;
    if (!next) {
      const excused = new Set(take.played.flatMap(({ key, ending }) => (ending?.isExcused ? key : [])));
      return { scene: { ...scene, isClean: false, excused }, take };
    }
    scene = next;
  }
}

/** Why nothing can be learnt from making this run fail. */
export function whyNotClean({ scene, take }: CleanRun): string | undefined {
  if (take.stopped) return `the step ${STOP_CAUSES[take.stopped.why]}`;
  const failed = failedStep(scene, take);
  if (!failed) return undefined;
  const missing = [
    ...take.missing,
    ...(failed.work?.interpreter.language === "powershell" && failed.ending?.status === 127 ? ["pwsh"] : []),
  ];
  return missing.length > 0
    ? `the step needs ${listOf(missing.map(code))}, which ${missing.length > 1 ? "are" : "is"} not installed`
    : "the step is red with nothing wrong";
}
