import pLimit from "p-limit";
import { ForgeError } from "../forge/client.ts";
import type { Context, Publisher, Track } from "./context.ts";
import type { Policy } from "./policy.ts";
import { publishDraft } from "./publish/draft.ts";
import { followUp, isFollowed } from "./publish/follow-up.ts";
import { withdrawSuspected } from "./reconcile.ts";
import { repair } from "./repair.ts";
import { dispatch, dispatchPrivate, type Scan, scan } from "./scan.ts";
import type { Task } from "./state/task.ts";

export interface Run extends Scan {
  /** The public tasks that this run worked on. */
  readonly touched: ReadonlySet<string>;
  /** Why publishing went no further. */
  readonly stopped?: string;
}

/** Takes a task to `ready`, or to its end. */
async function work(context: Context, track: Track, policy: Policy, start: Task): Promise<void> {
  const { ledger, workshop } = track;
  const isPrivate = ledger === context.privateLedger;
  const progress = isPrivate ? () => {} : context.progress;
  const task =
    start.state === "ready"
      ? ledger.change(start, { state: "working", candidate: start.commit, commit: undefined })
      : start;
  const ending = await repair({ ...track, policy, progress }, task);
  if (ending.kind === "passed") {
    workshop.keep(task, ending.proved.commit);
    ledger.change(task, { ...ending.proved, state: "ready", candidate: undefined, reason: undefined });
  } else if (ending.kind === "security" && !isPrivate && !context.vault.find(task.finding.id)) {
    context.vault.keep({ ...task.finding, security: true, gaps: ending.reason });
  } else {
    ledger.change(task, { state: ending.kind === "failed" ? "failed" : "escalated", reason: ending.reason });
  }
}

/** Its own tasks, and those of runs that died. A fault in one is thrown once the others have finished. */
async function workOnAll(context: Context, { pinned }: Scan, touched: Set<string>): Promise<void> {
  const { ledger, privateLedger } = context;
  const tracks: Track[] = [{ ledger, workshop: pinned.workshop }];
  if (privateLedger.tasks.some(({ state }) => state === "working"))
    tracks.push({ ledger: privateLedger, workshop: pinned.privateWorkshop() });
  const limit = pLimit(context.jobs);
  const jobs = tracks.flatMap((track) => {
    const isDue = (task: Task): boolean =>
      task.state === "working" || (task.state === "ready" && track.workshop.canComplete(task));
    return track.ledger.tasks.filter(isDue).map(({ id }) =>
      limit(() =>
        track.ledger.withTask(id, isDue, (task) => {
          if (track.ledger === ledger) touched.add(id);
          return work(context, track, pinned.policy, task);
        }),
      ),
    );
  });
  const fault = (await Promise.allSettled(jobs)).find((result) => result.status === "rejected");
  if (fault) throw fault.reason;
}

/** One task at a time, as GitHub asks. Whatever cannot be verified stops the rest. */
async function publishAll(context: Context, publisher: Publisher, touched: Set<string>): Promise<string | undefined> {
  const { ledger } = publisher;
  const isUnpublished = ({ state }: Task): boolean => state === "ready" || state === "publishing";
  // A draft that may exist is settled before another is made.
  const ordered = ledger.tasks.toSorted((a, b) => Number(b.state === "publishing") - Number(a.state === "publishing"));
  try {
    for (const { id } of ordered) {
      withdrawSuspected(context, publisher);
      await ledger.withTask(id, isFollowed, (task) => {
        touched.add(id);
        return followUp(publisher, task);
      });
      await ledger.withTask(id, isUnpublished, (task) => {
        touched.add(id);
        return publishDraft(publisher, task);
      });
    }
    return undefined;
  } catch (error) {
    if (error instanceof ForgeError) return error.message;
    throw error;
  }
}

export async function run(context: Context, shouldPublish: boolean): Promise<Run> {
  const { ledger, forge, progress } = context;
  const scanned = await ledger.exclusively("scan", async () => {
    const selected = await scan(context);
    await dispatchPrivate(context, selected.pinned);
    return dispatch(context, selected);
  });
  const { workshop, policy } = scanned.pinned;
  const touched = new Set<string>();
  try {
    await workOnAll(context, scanned, touched);
  } finally {
    withdrawSuspected(context, { ledger, workshop });
  }
  const publisher = shouldPublish && forge ? { ledger, workshop, forge, policy, progress } : undefined;
  return { ...scanned, touched, stopped: publisher && (await publishAll(context, publisher, touched)) };
}
