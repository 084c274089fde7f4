import { InputError } from "../repo/errors.ts";
import type { Context } from "./context.ts";
import { type ImproveReport, reportTask } from "./report.ts";
import { type Run, run } from "./run.ts";
import { scan } from "./scan.ts";
import { slotsOf } from "./selection.ts";
import { type RunOptions, type ScanOptions, setUp } from "./setup.ts";
import type { Source } from "./source.ts";
import { isHostedCi } from "./manage.ts";

export { authorize, cancel, status } from "./manage.ts";
export { renderReport, renderStatus } from "./text.ts";

function report(
  { ledger, vault, progress }: Context,
  { state }: Source,
  done: Run,
  wasPublishing = false,
): ImproveReport {
  const { pinned, pulls, inspected, findings, rejected, touched, stopped } = done;
  const { tasks } = ledger;
  const states = tasks.filter(({ id }) => touched.has(id)).map((task) => task.state);
  const hasFailed = states.includes("failed") || states.includes("escalated");
  const isHeld =
    stopped !== undefined || (wasPublishing && (states.includes("ready") || states.includes("publishing")));
  if (!isHostedCi() && vault.suspicions.some(({ work }) => work === undefined))
    progress("something waits for you in `groundwire improve status --private`");
  return {
    schemaVersion: 1,
    outcome: hasFailed ? "failed" : isHeld ? "inconclusive" : "ok",
    stopped,
    commit: pinned.commit,
    inspected,
    limit: pinned.policy["max-pull-requests"],
    slots: slotsOf({ tasks, pulls }, pinned.policy),
    findings,
    rejected,
    tasks: tasks.map((task) => reportTask(task, ledger, state.public)),
  };
}

/** Selects findings, and starts no task. */
export async function scanRepository(options: ScanOptions): Promise<ImproveReport> {
  const { context, source } = await setUp(options);
  const scanned = await context.ledger.exclusively("scan", () => scan(context));
  return report(context, source, { ...scanned, touched: new Set() });
}

/** Scans, repairs and proves; with `publish`, also opens drafts and follows those that are open. */
export async function improve(options: RunOptions): Promise<ImproveReport> {
  const { findings, scanCommand, agent, agentCommand, publish = false } = options;
  if ((findings ?? scanCommand) !== undefined && (agent ?? agentCommand) === undefined)
    throw new InputError("only the audit's findings can be repaired without an agent; give --agent or --agent-command");
  const { context, source } = await setUp(options);
  return report(context, source, await run(context, publish), publish);
}
