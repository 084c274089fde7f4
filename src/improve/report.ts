import { quoteForShell } from "../trace/arguments.ts";
import type { Finding, Rejection } from "./finding.ts";
import type { Slot } from "./selection.ts";
import type { TrackFolder } from "./state/folders.ts";
import type { Ledger } from "./state/ledger.ts";
import { describeOwner } from "./state/processes.ts";
import type { Gate, Task } from "./state/task.ts";

/* The results of `improve`, which are also its JSON forms. */

export interface TaskReport {
  readonly id: string;
  readonly finding: string;
  readonly title: string;
  readonly state: Task["state"];
  readonly reason?: string;
  /** The living process that works on it. */
  readonly holder?: string;
  readonly paths: readonly string[];
  readonly base: string;
  readonly attempts: number;
  readonly gates: readonly Gate[];
  /** These are given once a commit has passed the gates. `take` is a command for the user's checkout. */
  readonly commit?: string;
  readonly mirror?: string;
  readonly branch?: string;
  readonly patch?: string;
  readonly take?: string;
  readonly pullRequest?: { readonly number: number; readonly url: string };
  readonly notice?: Task["notice"];
}

export interface PrivateReport {
  readonly finding: Finding;
  readonly authorized: readonly string[];
  readonly reason?: string;
  readonly task?: TaskReport;
}

export interface StatusReport {
  readonly schemaVersion: 1;
  readonly slots: readonly Slot[];
  readonly tasks: readonly TaskReport[];
  /** Who holds each lock that is held. */
  readonly locks?: Readonly<Record<string, string>>;
  /** Only on request. */
  readonly private?: readonly PrivateReport[];
}

export interface ImproveReport extends StatusReport {
  readonly commit: string;
  readonly limit: number;
  readonly inspected: readonly string[];
  /** Those selected, the gravest first. */
  readonly findings: readonly Finding[];
  readonly rejected: readonly Rejection[];
  /** Why publishing went no further. */
  readonly stopped?: string;
  /** `inconclusive` if something that was to be published is not. */
  readonly outcome: "ok" | "failed" | "inconclusive";
}

export function reportTask(task: Task, ledger: Ledger, folder: TrackFolder): TaskReport {
  const { id, finding, state, reason, owner, base, attempts, gates, commit, pull, notice } = task;
  const holder = owner && !ledger.isFree(owner) ? describeOwner(owner) : undefined;
  return {
    id,
    finding: finding.id,
    title: finding.title,
    state,
    reason: reason ?? (state === "working" && !holder ? "its run has ended, and the next takes it up" : undefined),
    holder,
    paths: finding.paths,
    base,
    attempts,
    gates,
    ...(commit !== undefined && {
      commit,
      mirror: folder.mirror,
      branch: folder.isPrivate ? undefined : task.branch,
      patch: folder.patch(task),
      take: `git am --keep-cr ${quoteForShell(folder.patch(task))}`,
    }),
    pullRequest: pull && { number: pull.number, url: pull.url },
    notice,
  };
}
