import { inert } from "../report/terminal.ts";
import type { Provision, Stop } from "../sandbox/index.ts";
import { quoteForShell } from "../trace/arguments.ts";
import type { LegRun } from "../trace/pipeline/leg.ts";
import { readAssignments } from "../trace/writes.ts";
import type { Bench } from "./bench/index.ts";
import { withSession } from "./bench/session.ts";
import { checkoutCommands, placesOfTests, rootOf } from "./checkout.ts";
import { invocationOf } from "./command-line.ts";
import { type Ending, type JobEnd, type Turn, walkJob } from "./job-walk.ts";
import { type Cast, Director } from "./stand-ins/director.ts";
import { markTests } from "./stand-ins/marks.ts";
import { feedsTools } from "./stand-ins/supporting.ts";
import { PREPARE_RUNNER, sourcesExports, stepCommands } from "./step-commands.ts";

/** Everything that makes one run of a job differ from another. */
export interface Scene extends Cast {
  readonly leg: LegRun;
  /** The position of the drilled step. Undefined where the whole job is drilled. */
  readonly order: number | undefined;
  /** Steps that failed in the clean run, and steps that stopped it. */
  readonly excused: ReadonlySet<string>;
  readonly omitted: ReadonlySet<string>;
  /** In the clean run, any step but the drilled one is excused. */
  readonly isClean: boolean;
  readonly edits?: readonly string[];
  readonly provision?: Provision;
}

/** What one run showed. */
export interface Take extends JobEnd, Pick<Director, "encounters" | "leadCalls" | "missing"> {
  readonly stopped?: { readonly why: Stop; readonly step: string | undefined };
  readonly output: string;
}

const DEPLOYING_NAME = /(?<![a-z])(deploy|publish|release)(?![a-z])/i;

/** A command that is not understood is taken to publish if its name, or its step's, says so. */
export const publishes = ({ step, trace: { activities, checks } }: Pick<Turn, "step" | "trace">): boolean =>
  activities.some(({ role }) => role === "publish") ||
  checks.some(
    ({ fate, chain }) =>
      fate.outcome === "untraced" &&
      [...chain.map(({ label }) => label), ...step.sites.map(({ title }) => title)].some((name) =>
        DEPLOYING_NAME.test(name.replaceAll(/--\S+/g, "")),
      ),
  );

/** Whether the step is the drilled one, or one of its own steps that holds a check. */
export const isDrilled = ({ order }: Pick<Scene, "order">, turn: Turn): boolean =>
  order === undefined || (turn.order === order && turn.trace.checks.length > 0);

/** Whether another step of the job can bear on the drill. One that only runs other tools would pass and leave nothing. */
function bears(scene: Scene, { step, trace, order }: Turn): boolean {
  const { checks, writes } = trace;
  const isLater = scene.order !== undefined && order > scene.order;
  // What is not understood may deploy. Before the drilled step it runs only where a real tool may need it.
  if (checks.some(({ basis }) => basis === "opaque") && (isLater || !scene.isReal) && writes === undefined)
    return false;
  if (checks.length === 0 || writes !== undefined || step.id !== undefined) return true;
  if (!isLater) return scene.isReal && checks.some((check) => feedsTools(check) || check.basis === "opaque");
  const own = scene.leg.steps.runs[scene.order ?? 0]?.trace.checks ?? [];
  const isReaction = scene.leg.steps.runs[order]?.work === undefined;
  return isReaction || checks.some(({ basis, key }) => basis !== "tool" || own.some((check) => check.key === key));
}

/** Runs a job once, in a sandbox of its own. */
export async function runScene(bench: Bench, scene: Scene): Promise<Take> {
  const director = new Director(scene);
  const root = rootOf(scene.leg);
  const places = placesOfTests(scene.leg);
  const plan = {
    root,
    provisions: [...(scene.provision ? [scene.provision] : []), ...bench.provisionsAt(root)],
    limits: { seconds: bench.seconds },
    answer: (words: readonly string[]) => director.answer(words),
  };
  const fixed = new Set([...bench.fixedVariables, ...Object.keys(scene.provision?.env ?? {})]);
  const { value: end, outcome } = await withSession(bench, plan, async (shell) => {
    let isAlive =
      (await shell([PREPARE_RUNNER, ...checkoutCommands(bench, scene.leg, scene.edits ?? [])].join("\n"))) !==
      undefined;
    const play = async (turn: Turn): Promise<Ending | undefined> => {
      const { work, key, order, files, step } = turn;
      const isOwn = isDrilled(scene, turn);
      if (!isAlive || !work || publishes(turn) || scene.omitted.has(key) || !(isOwn || bears(scene, turn)))
        return undefined;
      const invocation = invocationOf(work.interpreter, markTests(work.script, places));
      if (!invocation) return undefined;
      director.position = { step: key, files, isOn: order >= (scene.order ?? 0) };
      const heading = `echo ${quoteForShell(`== ${inert(step.sites.map(({ title }) => title).join("; "))}`)}`;
      const reply = await shell(`${heading}\n${stepCommands(work, invocation, fixed)}`);
      isAlive = reply !== undefined;
      const [status = "1", outputs = "", exports = ""] = reply ?? [];
      return {
        status: Number(status),
        outputs: readAssignments(outputs),
        exports: readAssignments(sourcesExports(work) ? "" : exports),
        isExcused: !isOwn && status !== "0" && (scene.isClean || scene.excused.has(key)),
      };
    };
    const walked = await walkJob(scene.leg, scene.order ?? -1, play);
    // A check that the job left in the background may not have started yet.
    const mayLinger =
      walked.played.some(({ work, ending }) => ending && /[^&>|]&(?![&>])|start-job/i.test(work?.script.text ?? "")) ||
      scene.leg.steps.workspace.knows("started");
    if (isAlive && mayLinger && !walked.red && (scene.isClean || director.leadCalls.length === 0))
      await shell("sleep 0.3");
    return walked;
  });
  const { encounters, leadCalls, missing, position } = director;
  const stopped = outcome.stopped && { why: outcome.stopped, step: position?.step };
  return { ...end, encounters, leadCalls, missing, stopped, output: outcome.stdout + outcome.stderr };
}
