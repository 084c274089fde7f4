import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import type { Job, Result } from "../cli/audit-thread.ts";
import { packageFile } from "../package-files.ts";
import { InputError } from "../repo/errors.ts";
import { fetchShallow } from "./cache.ts";
import { DEFAULT_TIME_LIMIT, isGitUrl, withoutCredentials } from "../targets.ts";
import { Threads } from "./threads.ts";

export interface FleetLimits {
  /** The most repositories that are audited at once. */
  readonly jobs?: number;
  /** The seconds after which one repository's fetch, or its audit, is given up. */
  readonly timeLimit?: number;
}

export type Outcome = { readonly repository: string } & (Result | { readonly error: string });

const MAX_DEFAULT_THREADS = 8;
const HEAP_MB = 2048;
const FETCHES_AT_ONCE = 6;
/** Results wait for their turn in memory, so only this many for each thread are begun ahead of the oldest. */
const AHEAD_PER_THREAD = 12;

/** Audits folders and git URLs, and yields their outcomes in the order given. One that fails stops no other. */
export async function* auditEach(
  targets: readonly string[],
  job: Omit<Job, "folder">,
  { jobs = Math.min(availableParallelism(), MAX_DEFAULT_THREADS), timeLimit = DEFAULT_TIME_LIMIT }: FleetLimits,
): AsyncGenerator<Outcome> {
  const limits = { most: jobs, seconds: timeLimit, megabytes: HEAP_MB };
  const threads = new Threads<Job, Result>(packageFile("dist", "thread-bin.cjs"), limits);
  const fetches = pLimit(FETCHES_AT_ONCE);
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);

  async function attempt(target: string): Promise<Outcome> {
    const repository = withoutCredentials(target);
    const wanted = { rev: job.flags.rev, seconds: timeLimit, signal: stop.signal };
    try {
      const { folder, rev } = isGitUrl(target)
        ? await fetches(fetchShallow, target, wanted)
        : { folder: target, rev: wanted.rev };
      stop.signal.throwIfAborted();
      return { repository, ...(await threads.run({ ...job, folder, flags: { ...job.flags, rev } })) };
    } catch (error) {
      const cause = (error as Error).message.replace(`${target}: `, "");
      return { repository, error: error instanceof InputError ? cause : `internal error: ${cause}` };
    }
  }

  const begun: Promise<Outcome>[] = [];
  try {
    for (const target of targets) {
      begun.push(attempt(target));
      yield* begun.splice(0, begun.length - jobs * AHEAD_PER_THREAD);
    }
    while (begun.length > 0) yield* begun.splice(0, 1);
  } finally {
    fetches.clearQueue();
    stop.abort();
    await threads.close();
  }
}
