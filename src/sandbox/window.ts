import { closeSync, openSync, readdirSync, readFileSync, readSync, statfsSync } from "node:fs";
import { join } from "node:path";
import { OUT, type Traffic } from "./job.ts";
import { type Layout, MIB } from "./layout.ts";
import { entryAt, hasLink } from "./paths.ts";

/** A sparse file takes no room in the sandbox, and all of its size here. */
const MAX_READ_BYTES = 256 * MIB;

export interface Usage {
  readonly tasks: number;
  readonly memoryMiB: number;
  readonly diskMiB: number;
}

function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function reread(descriptor: number | undefined): string {
  if (descriptor === undefined) return "";
  const buffer = Buffer.allocUnsafe(16 * 1024);
  return buffer.toString("latin1", 0, readSync(descriptor, buffer, 0, buffer.length, 0));
}

/** /proc/net/snmp has a line of names and a line of values for each protocol. */
function counter(table: string, protocol: string, name: string): number {
  const [names = [], values = []] = table
    .split("\n")
    .filter((line) => line.startsWith(`${protocol}:`))
    .map((line) => line.split(" "));
  return Number(values[names.indexOf(name)] ?? 0);
}

const numberAfter = (text: string, name: string): number =>
  Number(new RegExp(`^${name}\\s+(\\d+)`, "m").exec(text)?.[1] ?? 0);

/**
 * A view into a sandbox from outside, opened before its job starts. The descriptors keep the network's counters and
 * the scratch folders readable after the last process has died.
 */
export class Window {
  private readonly folders = new Map<string, number>();
  private readonly ipv4: number;
  private readonly ipv6: number | undefined;

  constructor(
    firstProcess: number,
    private readonly layout: Layout,
    private readonly isTreeScratch: boolean,
  ) {
    for (const path of new Set(["/proc", layout.tree, ...layout.scratch]))
      this.folders.set(path, openSync(`/proc/${firstProcess}/root${path}`, "r"));
    this.ipv4 = openSync(`/proc/${firstProcess}/net/snmp`, "r");
    this.ipv6 = orNothing(() => openSync(`/proc/${firstProcess}/net/snmp6`, "r"));
  }

  /** A name look-up goes to the loopback's port 53, where it counts as a datagram for a closed port. */
  traffic(): Traffic {
    const [ipv4, ipv6] = [reread(this.ipv4), reread(this.ipv6)];
    return {
      outward:
        counter(ipv4, "Ip", "OutNoRoutes") +
        counter(ipv4, "Udp", "NoPorts") +
        numberAfter(ipv6, "Ip6OutNoRoutes") +
        numberAfter(ipv6, "Udp6NoPorts"),
      refused: counter(ipv4, "Tcp", "AttemptFails"),
      accepted: counter(ipv4, "Tcp", "PassiveOpens"),
    };
  }

  usage(): Usage {
    const processes = this.outside("/proc");
    const states = (orNothing(() => readdirSync(processes)) ?? [])
      .filter((name) => /^\d+$/.test(name))
      .map((id) => orNothing(() => readFileSync(join(processes, id, "status"), "latin1")) ?? "");
    const total = (name: string): number => states.reduce((sum, state) => sum + numberAfter(state, name), 0);
    const written = [...new Set([...this.layout.scratch, ...(this.isTreeScratch ? [this.layout.tree] : [])])]
      .map((path) => statfsSync(this.outside(path)))
      .reduce((sum, { blocks, bfree, bsize }) => sum + (blocks - bfree) * bsize, 0);
    return {
      tasks: total("Threads:"),
      memoryMiB: (total("RssAnon:") + total("RssShmem:")) / 1024,
      diskMiB: written / MIB,
    };
  }

  written = (): Map<string, Buffer> => this.filesBelow(OUT, [""]);

  kept = (paths: readonly string[]): Map<string, Buffer> => this.filesBelow(this.layout.tree, paths);

  close(): void {
    for (const descriptor of [...this.folders.values(), this.ipv4, this.ipv6])
      if (descriptor !== undefined) closeSync(descriptor);
  }

  private outside = (folder: string): string => `/proc/self/fd/${this.folders.get(folder)}/`;

  /** A link would be followed on the host, so only regular files count. */
  private filesBelow(folder: string, starts: readonly string[]): Map<string, Buffer> {
    const root = this.outside(folder);
    const files = new Map<string, Buffer>();
    let room = MAX_READ_BYTES;
    const visit = (path: string): void => {
      const entry = entryAt(root + path);
      if (entry?.isDirectory())
        for (const name of orNothing(() => readdirSync(root + path)) ?? []) visit(join(path, name));
      const content = entry?.isFile() && entry.size <= room ? orNothing(() => readFileSync(root + path)) : undefined;
      if (!content) return;
      room -= content.length;
      files.set(path, content);
    };
    for (const path of starts) if (!path.split("/").includes("..") && !hasLink(root, path)) visit(path);
    return files;
  }
}
