import { InputError } from "../repo/errors.ts";
import { git } from "../repo/git.ts";
import { type Job, STOP_CAUSES, type Stop } from "./job.ts";
import { openSandbox, type Sandbox } from "./open.ts";
import { findToolchains, type Toolchains } from "./toolchains.ts";

export interface Examination {
  readonly name: string;
  readonly ok: boolean;
  readonly detail: string;
}

/** The datagram goes to the sandbox's own loopback, as a name look-up would. */
const GUARDS: readonly [string, Stop, string, Job["limits"]][] = [
  ["network guard", "network", "echo > /dev/udp/127.0.0.1/53", {}],
  ["time limit", "time", "", { seconds: 0.05 }],
  ["memory limit", "memory", 'for i in 1 2 3 4; do (printf -v a "%5000000s"; sleep 10; :) & done', { memoryMiB: 16 }],
  ["process limit", "tasks", "for i in {1..12}; do sleep 10 & done", { tasks: 10 }],
  ["disk limit", "disk", "for i in 1 2; do head -c 900000 /dev/zero > /tmp/$i; done", { diskMiB: 1 }],
  ["output limit", "output", "yes", { outputMiB: 1 }],
];

async function tryGuard(
  sandbox: Sandbox,
  [name, cause, script, limits]: (typeof GUARDS)[number],
): Promise<Examination> {
  const { stopped } = await sandbox.run({ argv: ["bash", "-c", `${script}\nsleep 10`], limits });
  const ok = stopped === cause;
  return { name, ok, detail: `a job that ${STOP_CAUSES[cause]} was ${ok ? "" : "not "}stopped` };
}

async function tryToolchain(sandbox: Sandbox, toolchains: Toolchains, name: string): Promise<Examination> {
  const argv = [name, { go: "version", java: "-version" }[name] ?? "--version"];
  const { status, stdout, stderr } = await sandbox.run({ argv, provisions: [toolchains], network: "deny" });
  return {
    name,
    ok: status === 0,
    detail: `${(stdout + stderr).trim().split("\n", 1).join()} (${toolchains.programs.get(name)})`,
  };
}

async function examine(name: string, look: () => Promise<Examination[]>): Promise<Examination[]> {
  try {
    return await look();
  } catch (error) {
    if (error instanceof InputError) return [{ name, ok: false, detail: error.message }];
    throw error;
  }
}

/** Tries the sandbox, each of its guards, and the toolchains inside it. */
export const examineMachine = async (): Promise<Examination[]> => [
  ...(await examine("git", async () => [
    { name: "git", ok: true, detail: git(".", ["--version"]).stdout.toString().trim() },
  ])),
  ...(await examine("sandbox", async () => {
    const [sandbox, toolchains] = await Promise.all([openSandbox(), findToolchains()]);
    const { bubblewrap, user, tree } = sandbox.abilities;
    const detail = `bubblewrap ${bubblewrap}; jobs run as ${user === "caller" ? "you" : user}, on ${tree === "copy" ? "a copy" : "an overlay"} of the tree`;
    return Promise.all([
      Promise.resolve({ name: "sandbox", ok: true, detail }),
      ...GUARDS.map((guard) => tryGuard(sandbox, guard)),
      ...[...toolchains.programs.keys()].map((name) => tryToolchain(sandbox, toolchains, name)),
    ]);
  })),
];
