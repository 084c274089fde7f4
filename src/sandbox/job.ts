/** Places inside the sandbox. They lie under one unusual name, since toolchains appear at their paths on the host. */
export const TREE = "/groundwire/tree";
export const HOME = "/groundwire/home";
/** Empty at the start. What is there at the end is the outcome's `written`. */
export const OUT = "/groundwire/out";

export interface Mount {
  /** A file or folder of the host. */
  readonly from: string;
  /** Where it appears: an absolute path, or one relative to the tree. */
  readonly at: string;
  /**
   * `read` by default. Writes to a `scratch` folder are thrown away; it is read-only where bubblewrap has no overlays.
   * What is mounted for `write` must have been through `handOver`.
   */
  readonly access?: "read" | "scratch" | "write";
}

/** What a toolchain or a set of dependencies adds to a sandbox. */
export interface Provision {
  readonly mounts: readonly Mount[];
  readonly links?: readonly { readonly at: string; readonly target: string }[];
  /** Folders for `PATH`, absolute or relative to the tree. */
  readonly path?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
}

export interface Limits {
  readonly seconds: number;
  /** How long the job may print nothing. */
  readonly silentSeconds?: number;
  /** Resident memory of all processes together. */
  readonly memoryMiB: number;
  /** Processes and their threads. */
  readonly tasks: number;
  /** What is written anywhere but to a `write` mount; there it bounds each file. */
  readonly diskMiB: number;
  readonly outputMiB: number;
}

export const DEFAULT_LIMITS: Limits = { seconds: 600, memoryMiB: 4096, tasks: 4096, diskMiB: 4096, outputMiB: 32 };

/**
 * - `abort`: a private loopback alone, and an attempt to reach further stops the job.
 * - `deny`: the same, but an attempt only fails and is counted.
 * - `host`: the host's network, for an installer or an agent that needs its model.
 */
export type Network = "abort" | "deny" | "host";

export interface Job {
  readonly argv: readonly string[];
  readonly tree?: {
    /** Made by `stage`, or been through `handOver`. */
    readonly folder: string;
    /** `TREE` by default. A checkout's own path keeps its editable installs working. */
    readonly at?: string;
    /** `scratch` by default: the job has a copy of its own. */
    readonly access?: "read" | "scratch" | "write";
  };
  /** Absolute, or relative to the tree. */
  readonly cwd?: string;
  /** Laid over `PATH`, `HOME`, `TMPDIR`, `LANG`, `TZ` and the provisions' variables. Nothing is inherited. */
  readonly env?: Readonly<Record<string, string>>;
  readonly stdin?: string;
  /** The earlier comes first on `PATH`. */
  readonly provisions?: readonly Provision[];
  /** `abort` by default. */
  readonly network?: Network;
  /** Under `abort`, lets the job connect to closed ports of its loopback, as a test of error handling does. */
  readonly allowRefused?: boolean;
  readonly limits?: Partial<Limits>;
  /** Files and folders of the tree to read when the job is over, as the outcome's `kept`. */
  readonly keep?: readonly string[];
  readonly signal?: AbortSignal;
}

export type Stop = "time" | "silence" | "memory" | "tasks" | "disk" | "output" | "network" | "cancelled";

export interface Traffic {
  /** Packets for an address outside, and name look-ups. */
  readonly outward: number;
  /** Connections to a port of the private loopback on which nothing listened. */
  readonly refused: number;
  readonly accepted: number;
}

/** How a job was really held, for its record. */
export interface Confinement {
  readonly bubblewrap: string;
  /** The account on the host that the job ran as. */
  readonly user: "nobody" | "caller";
  readonly tree: "overlay" | "copy";
  readonly nestedNamespaces: "refused" | "allowed";
  readonly network: Network;
  readonly limits: Limits;
}

export interface Outcome {
  /** As a shell gives it: 127 for a missing program, 128 plus the number for a signal. */
  readonly status: number;
  /** Why the job was ended before its time. Its status then means nothing. */
  readonly stopped?: Stop;
  readonly stdout: string;
  readonly stderr: string;
  readonly milliseconds: number;
  readonly traffic: Traffic;
  /** Regular files, read after the last process has died, by their paths below `OUT` and below the tree. */
  readonly written: ReadonlyMap<string, Buffer>;
  readonly kept: ReadonlyMap<string, Buffer>;
  readonly confinement: Confinement;
}

export const STOP_CAUSES: Record<Stop, string> = {
  time: "ran out of time",
  silence: "printed nothing for too long",
  memory: "went over its memory limit",
  tasks: "started too many processes",
  disk: "went over its disk limit",
  output: "printed too much",
  network: "tried to reach the network",
  cancelled: "was cancelled",
};
