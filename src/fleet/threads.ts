import { once } from "node:events";
import { parentPort, Worker } from "node:worker_threads";
import pLimit, { type LimitFunction } from "p-limit";
import { InputError } from "../repo/errors.ts";

type Reply<Result> = { result: Result } | { message: string; isInputError: boolean };

interface ThreadLimits {
  readonly most: number;
  /** What one job may take. */
  readonly seconds: number;
  readonly megabytes: number;
}

/** A new thread loads and warms up all the code again, so one thread is quicker for less work than this. */
const ALONE_MS = 300;

/** Threads that take one job at a time. A job that hangs or exhausts its memory costs its thread and nothing else. */
export class Threads<Job, Result> {
  private readonly started = new Set<Worker>();
  private readonly idle: Worker[] = [];
  private readonly limit: LimitFunction = pLimit(1);

  constructor(
    private readonly script: string,
    private readonly limits: ThreadLimits,
  ) {
    setTimeout(() => (this.limit.concurrency = limits.most), ALONE_MS).unref();
  }

  async run(job: Job): Promise<Result> {
    const reply = await this.limit(() => this.ask(this.idle.pop() ?? this.start(), job));
    if ("result" in reply) return reply.result;
    throw reply.isInputError ? new InputError(reply.message) : new Error(reply.message);
  }

  /** Jobs that are still waiting or running get no answer. */
  async close(): Promise<void> {
    this.limit.clearQueue();
    await Promise.all([...this.started].map((thread) => thread.terminate()));
  }

  private start(): Worker {
    const resourceLimits = { maxOldGenerationSizeMb: this.limits.megabytes };
    // The program's own flags, such as `--input-type`, may be ones that a thread refuses.
    const thread = new Worker(this.script, { execArgv: [], resourceLimits });
    this.started.add(thread);
    return thread;
  }

  private async ask(thread: Worker, job: Job): Promise<Reply<Result>> {
    const { seconds, megabytes } = this.limits;
    const signal = AbortSignal.timeout(seconds * 1000);
    thread.postMessage(job);
    try {
      const [reply] = (await once(thread, "message", { signal })) as [Reply<Result>];
      this.idle.push(thread);
      return reply;
    } catch (error) {
      this.started.delete(thread);
      await thread.terminate();
      if (signal.aborted) throw new InputError(`given up after ${seconds} s; --time-limit allows more`);
      const isOutOfMemory = (error as NodeJS.ErrnoException).code === "ERR_WORKER_OUT_OF_MEMORY";
      throw isOutOfMemory ? new InputError(`given up at ${megabytes} MB of memory`) : error;
    }
  }
}

/** In a thread's script, answers the jobs that `Threads` sends. */
export function serve<Job, Result>(work: (job: Job) => Promise<Result>): void {
  const answer = (reply: Reply<Result>): void => parentPort?.postMessage(reply);
  parentPort?.on("message", (job: Job) => {
    work(job).then(
      (result) => answer({ result }),
      (error: Error) => answer({ message: error.message, isInputError: error instanceof InputError }),
    );
  });
}
