import type { Outcome, Provision } from "../../sandbox/index.ts";
import { ASK, openChannel } from "./channel.ts";
import type { Bench } from "./index.ts";

const DRIVER = `${ASK}
exec 2>&1
while ask ready "\${reply[@]}"; do reply=(); eval "$answer"; done`;

/** Runs bash in the sandbox, and gives the words that it left in `reply`; undefined once the sandbox has ended. */
export type Shell = (commands: string) => Promise<string[] | undefined>;

export interface ShellPlan {
  /** Where the repository is checked out. */
  readonly root: string;
  readonly provisions: readonly Provision[];
  /** The shell text with which to answer a stand-in. */
  answer(words: readonly string[]): string;
}

/** One sandbox with one throwaway tree, kept for as long as `use` has commands for it. */
export const withShell = <T>(
  bench: Bench,
  plan: ShellPlan,
  use: (shell: Shell) => Promise<T>,
): Promise<{ value: T; outcome: Outcome }> =>
  bench.withPipes(async (folder) => {
    const broken = new AbortController();
    let onReady: (reply: string[]) => void;
    let send: (commands: string) => void;
    const whenReady = (): Promise<string[]> => new Promise((resolve) => (onReady = resolve));
    const channel = openChannel(
      folder,
      ([topic, ...words]) => {
        if (topic !== "ready") return plan.answer([topic ?? "", ...words]);
        const commands = new Promise<string>((resolve) => (send = resolve));
        onReady(words);
        return commands;
      },
      (error) => broken.abort(error),
    );
    const started = whenReady();
    const running = bench.sandbox.run({
      argv: ["bash", "-p", "-c", DRIVER],
      tree: { folder: bench.tree, at: plan.root },
      provisions: [...plan.provisions, { mounts: [channel.mount] }],
      limits: { seconds: bench.seconds },
      signal: AbortSignal.any([bench.signal, broken.signal]),
    });
    const ended = running.then(() => undefined);
    const shell: Shell = (commands) => {
      const ready = whenReady();
      send?.(commands);
      return Promise.race([ended, ready]);
    };
    try {
      await Promise.race([ended, started]);
      const value = await use(shell);
      await shell("exit");
      const outcome = await running;
      broken.signal.throwIfAborted();
      bench.signal.throwIfAborted();
      return { value, outcome };
    } finally {
      broken.abort();
      await running.catch(() => {});
      channel.close();
    }
  });
