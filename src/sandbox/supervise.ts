import { once } from "node:events";
import { InputError } from "../repo/errors.ts";
import type { Confinement, Job, Outcome, Stop, Traffic } from "./job.ts";
import type { Launched } from "./launch.ts";
import { type Layout, MIB } from "./layout.ts";
import { Window } from "./window.ts";

const WATCH_MILLISECONDS = 40;
const KILLED = 137;
const NO_TRAFFIC: Traffic = { outward: 0, refused: 0, accepted: 0 };

/** bubblewrap could not set the sandbox up. */
export class SandboxError extends InputError {}

function limitPassed(window: Window, { limits, network }: Confinement): Stop | undefined {
  if (network === "abort" && window.traffic().outward > 0) return "network";
  const { tasks, memoryMiB, diskMiB } = window.usage();
  if (tasks > limits.tasks) return "tasks";
  if (memoryMiB > limits.memoryMiB) return "memory";
  return diskMiB >= limits.diskMiB ? "disk" : undefined;
}

/** A test may knock before its own server listens. Where none ever answered, the knock was for a server of the host. */
const knockedInVain = ({ refused, accepted }: Traffic): boolean => refused > 0 && accepted === 0;

async function firstProcessOf({ info, gate }: Launched): Promise<number> {
  const described = new Promise<number>((resolve) => {
    let text = "";
    info.on("data", (chunk: Buffer) => {
      const id = /"child-pid": *(\d+)\D/.exec((text += chunk.toString()))?.[1];
      if (id) resolve(Number(id));
    });
  });
  await new Promise((resolve) => gate.once("data", resolve));
  return described;
}

function kill(id: number): void {
  try {
    process.kill(id, "SIGKILL");
  } catch {
    // It has just ended by itself.
  }
}

/** Lets a launched job start, holds it to its limits, and reads what it left. */
export async function supervise(
  launched: Launched,
  job: Job,
  layout: Layout,
  confinement: Confinement,
): Promise<Outcome> {
  const { child, gate } = launched;
  const { limits, network } = confinement;
  const output = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  const textOf = (name: keyof typeof output): string => Buffer.concat(output[name]).toString();
  const closed = once(child, "close") as Promise<[number | null]>;

  const ready = firstProcessOf(launched);
  let stopped: Stop | undefined;
  let lastHeard = performance.now();
  let room = limits.outputMiB * MIB;

  const stop = (cause: Stop | undefined): void => {
    if (cause === undefined || stopped !== undefined) return;
    stopped = cause;
    void ready.then((firstProcess) => child.exitCode === null && kill(firstProcess));
  };
  for (const name of ["stdout", "stderr"] as const)
    child[name]?.on("data", (chunk: Buffer) => {
      lastHeard = performance.now();
      if (room > 0) output[name].push(chunk.subarray(0, room));
      if ((room -= chunk.length) < 0) stop("output");
    });

  const firstProcess = await Promise.race([ready, closed.then(() => undefined)]);
  if (firstProcess === undefined) throw new SandboxError(`the sandbox did not start: ${textOf("stderr").trim()}`);

  const started = (lastHeard = performance.now());
  const overdue = (): Stop | undefined => {
    if (performance.now() - started > limits.seconds * 1000) return "time";
    return performance.now() - lastHeard > (limits.silentSeconds ?? Infinity) * 1000 ? "silence" : undefined;
  };
  const cancel = (): void => stop("cancelled");
  let window: Window | undefined;
  let watch: NodeJS.Timeout | undefined;
  try {
    const view = (window = new Window(firstProcess, layout, (job.tree?.access ?? "scratch") === "scratch"));
    watch = setInterval(() => stop(overdue() ?? limitPassed(view, confinement)), WATCH_MILLISECONDS);
    job.signal?.addEventListener("abort", cancel);
    if (job.signal?.aborted) cancel();
    else gate.end("\n");
    const [status] = await closed;
    const milliseconds = Math.round(performance.now() - started);
    const traffic = network === "host" ? NO_TRAFFIC : view.traffic();
    stopped ??=
      network === "abort" && !job.allowRefused && knockedInVain(traffic) ? "network" : limitPassed(view, confinement);
    return {
      status: status ?? KILLED,
      ...(stopped && { stopped }),
      stdout: textOf("stdout"),
      stderr: textOf("stderr"),
      milliseconds,
      traffic,
      written: view.written(),
      kept: view.kept(job.keep ?? []),
      confinement,
    };
  } finally {
    clearInterval(watch);
    job.signal?.removeEventListener("abort", cancel);
    gate.destroy();
    window?.close();
  }
}
