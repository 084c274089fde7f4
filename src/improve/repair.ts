import type { Objection } from "./agents/answers.ts";
import type { Evidence } from "./agents/briefs.ts";
import type { Context, Failure, Success, Track } from "./context.ts";
import type { Policy } from "./policy.ts";
import type { Ledger } from "./state/ledger.ts";
import type { Task } from "./state/task.ts";

const WATCH_MS = 1000;

export type Ending = Success | Objection | { readonly kind: "failed"; readonly reason: string };

/** Gives `use` a signal that fires when the task is cancelled, so that its agent is stopped. */
async function whileOwned<T>(ledger: Ledger, { id }: Task, use: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const watch = setInterval(() => {
    try {
      if (!ledger.owns(id)) controller.abort();
    } catch (unreadable) {
      controller.abort(unreadable);
    }
  }, WATCH_MS);
  return use(controller.signal).finally(() => clearInterval(watch));
}

const reasonOf = ({ gates }: Pick<Failure, "gates">): string =>
  gates.flatMap(({ gate, result, detail }) => (result === "failed" ? `${gate}: ${detail}` : [])).join();

/**
 * Has the agent try until the gates pass or the budget is spent. Each step is recorded before the next, so a run that
 * takes over after a kill does not pay for the agent's work again.
 */
export const repair = (
  { ledger, workshop, policy, progress }: Track & { policy: Policy; progress: Context["progress"] },
  start: Task,
  evidence: readonly Evidence[] = [],
): Promise<Ending> =>
  whileOwned(ledger, start, async (signal): Promise<Ending> => {
    let task = start;
    while (task.candidate !== undefined || task.attempts < policy.attempts) {
      const { id, candidate } = task;
      const attempts = task.attempts + Number(candidate === undefined);
      progress(`${id}: ${candidate === undefined ? `attempt ${attempts} of ${policy.attempts}` : "running the gates"}`);
      const step = await (candidate === undefined
        ? workshop.attempt(task, evidence, signal)
        : workshop.judge(task, candidate, signal));
      if (typeof step === "string") task = ledger.change(task, { attempts, candidate: step, unfinished: undefined });
      else if ("kind" in step) return step;
      else {
        const { gates, unfinished, isFinal } = step;
        task = ledger.change(task, { attempts, candidate: undefined, unfinished, gates: [...gates] });
        progress(`${id}: ${reasonOf(step)}`);
        if (isFinal) break;
      }
    }
    return { kind: "failed", reason: reasonOf(task) };
  });
