import type { OpenPull } from "../forge/pulls.ts";
import type { Context, Pinned, Track } from "./context.ts";
import type { Candidates, Finding, Rejection } from "./finding.ts";
import { settleFixes, settlePulls, withdrawSuspected } from "./reconcile.ts";
import { type Activity, conflictOf, noRoomIn, select, slotsOf } from "./selection.ts";
import type { Ledger } from "./state/ledger.ts";
import { holdsSlot, type Task } from "./state/task.ts";
import { isDisclosed } from "./state/vault.ts";

export interface Scan {
  readonly pinned: Pinned;
  readonly pulls: readonly OpenPull[];
  readonly findings: readonly Finding[];
  readonly rejected: readonly Rejection[];
  readonly inspected: readonly string[];
}

const heldPaths = ({ tasks }: Ledger): string[] => tasks.filter(holdsSlot).flatMap(({ finding }) => finding.paths);

/** Nothing but what this returns goes on along the public track. */
function publicAmong({ vault, ledger }: Context, { findings, file }: Candidates): Finding[] {
  for (const finding of findings) if (finding.security === true) vault.keep(finding, file);
  const disclosed = vault.suspicions
    .filter((each) => isDisclosed(each) && !ledger.tasks.some(({ finding }) => finding.id === each.finding.id))
    .map(({ finding }) => finding);
  return [...findings.filter(({ id }) => !vault.find(id)), ...disclosed];
}

/** A disclosed finding's own private task does not stand in its way. */
function activityOf({ ledger, privateLedger, vault }: Context, pulls: readonly OpenPull[]): Activity {
  const disclosed = new Set(vault.suspicions.filter(isDisclosed).map(({ finding }) => finding.id));
  const reserved = privateLedger.tasks
    .filter((task) => holdsSlot(task) && (task.state === "working" || !disclosed.has(task.finding.id)))
    .flatMap(({ finding }) => finding.paths);
  return { tasks: ledger.tasks, pulls, reserved };
}

/** Fetches, reconciles once, and selects. The caller holds the scan lock. */
export async function scan(context: Context): Promise<Scan> {
  const { ledger, forge, progress } = context;
  const pinned = context.pin();
  const { policy, workshop, commit } = pinned;
  const track = { ledger, workshop };
  progress(`scanning ${commit}`);
  const pulls = (await forge?.pulls.open(true)) ?? [];
  settleFixes(track);
  if (forge) await settlePulls(track, forge, pulls);
  const slots = slotsOf({ tasks: ledger.tasks, pulls }, policy);
  ledger.noteOthers(slots.flatMap(({ task, pull }) => (task === undefined ? (pull ?? []) : [])));
  if (context.privateLedger.tasks.some(holdsSlot))
    settleFixes({ ledger: context.privateLedger, workshop: pinned.privateWorkshop() });

  const taken = [...heldPaths(ledger), ...pulls.flatMap(({ paths }) => paths ?? [])];
  const candidates = await pinned.gather([...new Set(taken)], !noRoomIn({ tasks: ledger.tasks, pulls }, policy));
  const open = publicAmong(context, candidates);
  withdrawSuspected(context, track);
  const { findings, rejected } = await select(open, activityOf(context, pulls), policy, (each) => workshop.doubt(each));
  return {
    pinned,
    pulls,
    findings,
    rejected: [...candidates.malformed, ...rejected],
    inspected: candidates.inspected ?? [],
  };
}

/** Gives each finding a task, if it still has room and is still clear of other work. */
export async function dispatch(context: Context, scanned: Scan): Promise<Scan> {
  const { ledger, privateLedger, forge } = context;
  const { commit, policy, workshop } = scanned.pinned;
  if (scanned.findings.length === 0) return scanned;
  return ledger.exclusively("slots", async () => {
    const pulls = (await forge?.pulls.open(true)) ?? [];
    const late: Rejection[] = [];
    const findings = scanned.findings.filter((finding) => {
      const done = privateLedger.tasks.find((task) => task.finding.id === finding.id && task.state === "ready");
      if (done?.commit) workshop.adopt(done.commit);
      const activity = activityOf(context, pulls);
      const reason = ledger.dispatch(
        { finding, base: done?.base ?? commit, candidate: done?.commit },
        (tasks) => conflictOf(finding, { ...activity, tasks }) ?? noRoomIn({ tasks, pulls }, policy),
      );
      if (reason !== undefined) late.push({ finding: finding.id, reason });
      return reason === undefined;
    });
    return { ...scanned, pulls, findings, rejected: [...scanned.rejected, ...late] };
  });
}

/** Private work takes no public slot. Each authorisation starts one task. */
export async function dispatchPrivate({ vault, ledger, privateLedger }: Context, pinned: Pinned): Promise<void> {
  for (const { finding, work, disclose } of vault.suspicions) {
    const isStarted = (task: Task): boolean => task.finding.id === finding.id && task.state !== "cancelled";
    if (work === undefined || disclose !== undefined || privateLedger.tasks.some(isStarted)) continue;
    const track: Track = { ledger: privateLedger, workshop: pinned.privateWorkshop() };
    const activity = { tasks: privateLedger.tasks, pulls: [], reserved: heldPaths(ledger) };
    const policy = { ...pinned.policy, "max-pull-requests": Infinity };
    const { findings, rejected } = await select([finding], activity, policy, (each) => track.workshop.doubt(each));
    vault.note(finding.id, rejected[0]?.reason);
    for (const each of findings) track.ledger.dispatch({ finding: each, base: pinned.commit }, () => undefined);
  }
}
