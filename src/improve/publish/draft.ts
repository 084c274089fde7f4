import { listOf } from "../../audit/wording.ts";
import { ForgeError, unlessRefused } from "../../forge/client.ts";
import { hasLabel, type Pull } from "../../forge/pulls.ts";
import type { Publisher } from "../context.ts";
import { markerOf, slotsOf } from "../selection.ts";
import type { Task } from "../state/task.ts";
import { bodyOf, titleOf } from "./wording.ts";

/** The gates without which nothing is published. */
export const missingGates = ({ gates }: Task): string[] =>
  ["checks", "review"].filter((name) => !gates.some(({ gate, result }) => gate === name && result === "passed"));

/** The pull requests that are open or may be, this task's aside. */
async function countOthers({ ledger, forge, policy }: Publisher, { id }: Task): Promise<number> {
  const pulls = await forge.pulls.open(false);
  const mayBeOpen = ({ state, pushed }: Task): boolean => state === "publishing" || pushed !== undefined;
  return slotsOf({ tasks: ledger.tasks.filter(mayBeOpen), pulls }, policy).filter(({ task }) => task !== id).length;
}

async function isOwn({ forge: { pulls } }: Publisher, task: Task, { head, body, user }: Pull): Promise<boolean> {
  const isAsMade = head.sha === task.commit && head.repo?.id === pulls.repository.id;
  return isAsMade && body.includes(markerOf(task.finding)) && user?.login === (await pulls.viewer());
}

/** Leaves the task to a person, in its slot, and stops this run's publishing. */
function escalate({ ledger }: Publisher, task: Task, reason: string, changes: Partial<Task> = {}): never {
  ledger.change(task, { ...changes, state: "escalated", reason });
  throw new ForgeError(`${task.id}: ${reason}`);
}

const record = ({ ledger }: Publisher, task: Task, { number, html_url: url }: Pull, made: boolean): Task =>
  ledger.change(task, { pull: { number, url, made, open: true } });

/** Finds the pull request that a lost answer was about. */
async function recover(publisher: Publisher, task: Task): Promise<Task | undefined> {
  const [pull, ...others] = await publisher.forge.pulls.from(task.branch);
  if (!pull) return undefined;
  if (others.length === 0 && (await isOwn(publisher, task, pull))) return record(publisher, task, pull, false);
  return escalate(publisher, task, `#${pull.number} comes from ${task.branch}, and cannot be shown to be this task's`);
}

/** Undefined if there is no room. Creation has no key against repetition, so the intent is recorded first. */
async function create(publisher: Publisher, ready: Task, commit: string): Promise<Task | undefined> {
  const { ledger, workshop, forge, policy } = publisher;
  const limit = policy["max-pull-requests"];
  const lacksRoom = async (): Promise<boolean> => {
    const isFull = (await countOthers(publisher, ready)) >= limit;
    if (isFull) ledger.change(ready, { reason: `it waits, since ${limit} pull requests are open` });
    return isFull;
  };
  if (await lacksRoom()) return undefined;
  let task = ledger.change(ready, { state: "publishing", reason: undefined });
  workshop.push(task, commit);
  task = ledger.change(task, { pushed: commit });
  // A push can take minutes.
  if (await lacksRoom()) return undefined;
  try {
    const draft = { title: titleOf(task.finding), body: bodyOf(task), head: task.branch };
    return record(publisher, task, await forge.pulls.createDraft(draft), true);
  } catch (error) {
    if (!(error instanceof ForgeError)) throw error;
    const recovered = await recover(publisher, task);
    if (recovered) return recovered;
    // To send it again later is safe: GitHub refuses a second open pull request from one branch.
    const isRefused = error.refusal !== undefined && !error.message.includes("already exists");
    if (isRefused) escalate(publisher, task, error.message);
    throw error;
  }
}

/** Labels the draft and reads it back. One that stays without the label would escape the count. */
async function confirm(
  publisher: Publisher,
  task: Task,
  own: NonNullable<Task["pull"]>,
  isNew: boolean,
): Promise<void> {
  const { ledger, forge, policy, progress } = publisher;
  const { number } = own;
  await unlessRefused(forge.pulls.addLabel(number, policy.label));
  const pull = await forge.pulls.get(number);
  const faults = [
    ...(hasLabel(pull, policy.label) ? [] : [`the label "${policy.label}"`]),
    ...(pull.draft ? [] : ["its draft status"]),
  ];
  if (faults.length === 0) {
    ledger.change(task, { state: "published", reason: undefined });
    progress(`${task.id}: opened ${own.url}`);
    const open = 1 + (await countOthers(publisher, task));
    if (open > policy["max-pull-requests"])
      throw new ForgeError(`${open} labelled pull requests are open: another was added just as #${number} was`);
    return;
  }
  const fault = `#${number} did not keep ${listOf(faults)}`;
  // After an interruption, it may be a person who has marked it ready for review.
  if (!own.made || !(isNew || pull.draft) || !(await isOwn(publisher, task, pull)))
    escalate(publisher, task, `${fault}, and is left open since it may not be this task's alone`);
  await forge.pulls.close(number);
  escalate(publisher, task, `${fault}, so it was closed`, { pull: { ...own, open: false } });
}

/** Takes a task that is `ready`, or was interrupted while `publishing`, to one labelled draft. */
export async function publishDraft(publisher: Publisher, start: Task): Promise<void> {
  const { ledger } = publisher;
  const { commit } = start;
  const missing = missingGates(start);
  if (commit === undefined || missing.length > 0) {
    ledger.change(start, { reason: `it is not published, since the ${listOf(missing)} did not run` });
    return;
  }
  await ledger.exclusively("slots", async () => {
    const task = start.pull ? start : ((await recover(publisher, start)) ?? (await create(publisher, start, commit)));
    if (task?.pull)
      await confirm(publisher, ledger.change(task, { state: "publishing", pushed: commit }), task.pull, !start.pull);
  });
}
