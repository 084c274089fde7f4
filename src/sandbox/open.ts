import { execFileSync } from "node:child_process";
import { InputError } from "../repo/errors.ts";
import { isRoot } from "./account.ts";
import { type Confinement, DEFAULT_LIMITS, type Job, type Outcome } from "./job.ts";
import { launch } from "./launch.ts";
import { layoutOf } from "./layout.ts";
import { findProgram } from "./paths.ts";
import { withScratch } from "./scratch.ts";
import { stage } from "./stage.ts";
import { SandboxError, supervise } from "./supervise.ts";
import { systemProvision } from "./system.ts";

export type Abilities = Omit<Confinement, "network" | "limits">;

export interface Sandbox {
  readonly abilities: Abilities;
  /** @throws InputError if the sandbox cannot be set up for this job. */
  run(job: Job): Promise<Outcome>;
}

const NOT_LINUX = `the sandbox needs Linux. On Windows, run groundwire in WSL 2; on macOS, in a Linux virtual machine such as Lima's`;
const NOT_INSTALLED =
  "the sandbox needs bubblewrap: `apt-get install bubblewrap`, `dnf install bubblewrap` or `pacman -S bubblewrap`";
const NOT_ALLOWED =
  "This machine must let an ordinary user make namespaces. On Ubuntu 24.04 and later, give bwrap an AppArmor profile or run `sysctl kernel.apparmor_restrict_unprivileged_userns=0`; a container needs `--privileged`";

/** A sandbox with the given abilities, untried. */
export function sandboxOn(bubblewrap: string, abilities: Abilities): Sandbox {
  const system = systemProvision();
  return {
    abilities,
    async run(job) {
      const limits = { ...DEFAULT_LIMITS, ...job.limits };
      const confinement = { ...abilities, network: job.network ?? "abort", limits };
      const layout = layoutOf(job, system, confinement);
      return supervise(launch(bubblewrap, job, layout, limits), job, layout, confinement);
    },
  };
}

/**
 * Finds bubblewrap and tries it.
 * @throws InputError that says how to get a working sandbox.
 */
export async function openSandbox(): Promise<Sandbox> {
  if (process.platform !== "linux") throw new InputError(NOT_LINUX);
  const program = findProgram("bwrap");
  if (program === undefined) throw new InputError(NOT_INSTALLED);
  const ask = (flag: string): string => {
    try {
      return execFileSync(program, [flag], { encoding: "utf8", stdio: "pipe" });
    } catch {
      throw new InputError(`${program} ${flag} fails; ${NOT_INSTALLED}`);
    }
  };
  const help = ask("--help");
  const abilities = {
    bubblewrap: ask("--version").replace("bubblewrap", "").trim(),
    user: isRoot() ? "nobody" : "caller",
    nestedNamespaces: help.includes("--disable-userns") ? "refused" : "allowed",
  } as const;
  if (!help.includes("--size")) throw new InputError(`bubblewrap ${abilities.bubblewrap} is too old: 0.7 is the least`);

  return withScratch(async (folder) => {
    stage([], folder);
    let failure = "";
    // Overlays need bubblewrap 0.11, Linux 5.11, and a temporary folder on a file system that can lie under one.
    for (const tree of help.includes("--tmp-overlay") ? (["overlay", "copy"] as const) : (["copy"] as const)) {
      const sandbox = sandboxOn(program, { ...abilities, tree });
      try {
        const { status, stderr } = await sandbox.run({ argv: ["touch", "probe"], tree: { folder } });
        if (status === 0) return sandbox;
        failure = `the sandbox does not work: ${stderr.trim()}`;
      } catch (error) {
        if (!(error instanceof SandboxError)) throw error;
        failure = error.message;
      }
    }
    throw new InputError(`${failure}. ${NOT_ALLOWED}`);
  });
}
