import { randomUUID } from "node:crypto";
import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import * as v from "valibot";

/** A process id alone is used again, and means another process in a container or after a restart. */
export const OwnerSchema = v.object({
  host: v.string(),
  boot: v.string(),
  namespace: v.string(),
  pid: v.number(),
  started: v.string(),
  /** One program may have several runs going. */
  run: v.string(),
});
export type Owner = v.InferOutput<typeof OwnerSchema>;

export interface Processes {
  readonly self: Owner;
  /** False for a process that is paused or cannot be seen from here. Nothing is taken over on a timer. */
  isDead(owner: Owner): boolean;
  sleep(milliseconds: number): Promise<unknown>;
}

export const describeOwner = ({ pid, host }: Owner): string => `process ${pid} on ${host}`;

/** Undefined if the process has ended. See proc_pid_stat(5): the state is field 3 and the start time field 22. */
function startOf(pid: number): string | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return fields[0] === "Z" ? undefined : fields[19];
  } catch {
    return undefined;
  }
}

export function linuxProcesses(): Processes {
  const self = {
    host: hostname(),
    boot: readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim(),
    namespace: readlinkSync("/proc/self/ns/pid"),
    pid: process.pid,
    started: startOf(process.pid) ?? "",
    run: randomUUID(),
  };
  const isDead = ({ host, boot, namespace, pid, started }: Owner): boolean =>
    boot === self.boot ? namespace === self.namespace && startOf(pid) !== started : host === self.host;
  return { self, isDead, sleep };
}
