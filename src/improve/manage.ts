import { InputError } from "../repo/errors.ts";
import { type PrivateReport, reportTask, type StatusReport } from "./report.ts";
import { Checkout, type Place } from "./source.ts";
import type { StateFolder } from "./state/folders.ts";
import type { Ledger } from "./state/ledger.ts";
import { describeOwner, linuxProcesses } from "./state/processes.ts";
import { holdsSlot, type Task } from "./state/task.ts";
import type { Permission } from "./state/vault.ts";

/* The commands that read and change the state, and need neither the network nor the sandbox. */

/** There a log may be public. */
export const isHostedCi = (): boolean =>
  ["GITHUB_ACTIONS", "GITLAB_CI", "CIRCLECI", "TF_BUILD"].some((name) => process.env[name]);

function open({ repo, local }: Place): { state: StateFolder; ledger: Ledger; privateLedger: Ledger } {
  if (process.platform !== "linux") throw new InputError("`groundwire improve` needs Linux");
  const state = new Checkout(repo).lastState(local);
  const processes = linuxProcesses();
  return { state, ledger: state.public.ledger(processes), privateLedger: state.private.ledger(processes) };
}

function refuseInCi(): void {
  if (isHostedCi()) throw new InputError("the private track is closed on a CI runner, whose log may be public");
}

export function status(options: Place & { readonly private?: boolean }): StatusReport {
  if (options.private) refuseInCi();
  const { state, ledger, privateLedger } = open(options);
  const { tasks, locks, others } = ledger.state;
  const own = tasks.filter(holdsSlot).map(({ id, pull }) => ({ task: id, pull: pull?.number }));
  const privately = (): PrivateReport[] =>
    state.vault.suspicions.map(({ finding, reason, ...granted }) => {
      const task = privateLedger.tasks.find((each) => each.finding.id === finding.id);
      const authorized = (["work", "disclose"] as const).filter((permission) => granted[permission]);
      return { finding, authorized, reason, task: task && reportTask(task, privateLedger, state.private) };
    });
  return {
    schemaVersion: 1,
    slots: [...own, ...others.map((pull) => ({ pull }))],
    locks: Object.fromEntries(
      Object.entries(locks).flatMap(([lock, owner]) =>
        owner && !ledger.isFree(owner) ? [[lock, describeOwner(owner)]] : [],
      ),
    ),
    tasks: tasks.map((task) => reportTask(task, ledger, state.public)),
    private: options.private ? privately() : undefined,
  };
}

/** Ends a task, named by its id or its finding's. Its patch is kept, and its pull request is left as it is. */
export function cancel(name: string | undefined, options: Place & { readonly locks?: boolean }): string {
  const { state, ledger, privateLedger } = open(options);
  if (options.locks) ledger.freeLocks();
  if (name === undefined) {
    if (options.locks) return "The locks are free.";
    throw new InputError("name a task or a finding, or give --locks");
  }
  const isNamed = ({ id, finding }: Task): boolean => id === name || finding.id === name;
  const book = ledger.tasks.some(isNamed) ? ledger : privateLedger;
  const task = book.tasks.find(isNamed);
  const suspicion = state.vault.find(task?.finding.id ?? name);
  if (!task && !suspicion) throw new InputError(`there is no task "${name}"; \`groundwire improve status\` lists them`);
  const cancelled =
    task &&
    book.amend(task.id, (now) => {
      if (now.state === "merged") throw new InputError(`${now.id} is already merged`);
      if (now.state === "publishing" && now.pushed !== undefined && !now.pull)
        throw new InputError(`${now.id} may have a draft on GitHub; \`groundwire improve run --publish\` settles that`);
      return { state: "cancelled", reason: undefined, owner: undefined };
    });
  if (suspicion) state.vault.revoke(suspicion.finding.id);
  const pull = cancelled?.pull?.open ? ` #${cancelled.pull.number} holds its slot until it is closed.` : "";
  return `${name} is cancelled${suspicion ? ", and its authorisations are revoked" : ""}.${pull}`;
}

/** Allows work on a private finding, or its public repair. Neither implies the other. */
export function authorize(finding: string, options: Place & Partial<Record<Permission, boolean>>): string {
  refuseInCi();
  const permissions = (["work", "disclose"] as const).filter((permission) => options[permission]);
  if (permissions.length === 0) throw new InputError("say what to allow: --work, --disclose or both");
  const { vault } = open(options).state;
  vault.authorize(finding, permissions);
  const { work, disclose } = vault.find(finding) ?? {};
  if (!work) return `${finding} may be disclosed, but nothing happens until you also allow --work.`;
  return disclose
    ? `The next run treats ${finding} as public, and --publish opens a draft that describes it.`
    : `The next run shows ${finding} to the agent and its model, and keeps the fix in the private folder.`;
}
