import type { OpenPull } from "../forge/pulls.ts";
import { InputError } from "../repo/errors.ts";
import type { Context, Forge, Track } from "./context.ts";
import { holdsSlot, type Task } from "./state/task.ts";
import { isDisclosed } from "./state/vault.ts";

/** Frees the slot of a local fix that the default branch now holds, and stops at one that is lost. */
export function settleFixes({ ledger, workshop }: Track): void {
  for (const task of ledger.tasks.filter(holdsSlot)) {
    const { id, commit, state } = task;
    const name = task.finding.security === true ? "a private task" : `task ${id}`;
    const lost = [commit, task.candidate].find((each) => each !== undefined && !workshop.has(each));
    if (lost !== undefined && state !== "escalated")
      throw new InputError(`the mirror lacks ${lost}, the work of ${name}; \`groundwire improve cancel\` gives it up`);
    if (state === "ready" && commit !== undefined && workshop.isMerged(task, commit))
      ledger.amend(id, (now) => (now.state === "ready" && ledger.isFree(now.owner) ? { state: "merged" } : undefined));
  }
}

/** A pull request's absence from a list frees nothing. GitHub must say of that one that it is closed. */
export async function settlePulls({ ledger }: Track, { pulls }: Forge, open: readonly OpenPull[]): Promise<void> {
  for (const { id, pull, state } of ledger.tasks) {
    if (!pull?.open || open.some(({ number }) => number === pull.number)) continue;
    const { state: status, merged_at: merged } = await pulls.get(pull.number);
    if (status === "open") continue;
    const unmerged: Partial<Task> =
      state === "publishing"
        ? { state: "escalated", reason: `#${pull.number} was closed before it had its label` }
        : { state: "closed", reason: undefined };
    const ended = { ...(merged ? { state: "merged" as const, reason: undefined } : unmerged), owner: undefined };
    ledger.amend(id, (now) => (now.state === state ? { ...ended, pull: { ...pull, open: false } } : undefined));
  }
}

/** Takes a finding that has turned out to be private off the public track, as far as it has not gone out. */
export function withdrawSuspected({ vault }: Context, { ledger, workshop }: Track): void {
  const isSuspected = ({ finding }: Task): boolean => {
    const suspicion = vault.find(finding.id);
    return suspicion !== undefined && !isDisclosed(suspicion);
  };
  const isOut = ({ state, pushed }: Task): boolean => state === "publishing" || pushed !== undefined;
  const stopped = { state: "escalated", reason: "a maintainer must decide how it goes on", owner: undefined } as const;
  for (const task of ledger.tasks.filter(isSuspected)) {
    const now = ledger.amend(task.id, (old) => ({
      ...(holdsSlot(old) && stopped),
      pushed: isOut(old) ? old.commit : undefined,
    }));
    if (!now || isOut(now)) continue;
    workshop.discard(task);
    ledger.remove(task.id);
  }
}
